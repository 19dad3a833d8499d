mod driver;

use regex_syntax::ast::{parse::Parser, Ast};

fn main() {
    let mut trees: Vec<Ast> = Vec::new();
    for text in driver::texts() {
        trees.extend(text.lines().map(|line| Parser::new().parse(line).unwrap()));
    }
    driver::print_heap();
    drop(trees);
}
