mod driver;

fn main() {
    let trees: Vec<syn::File> = driver::texts().map(|text| syn::parse_file(&text).unwrap()).collect();
    driver::print_heap();
    drop(trees);
}
