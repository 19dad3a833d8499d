//! Spans in each kind of place that Rust has. There are `COUNT` in each of twelve.
#![allow(dead_code)]
use std::{collections::HashMap, rc::Rc};

const COUNT: usize = 2000;

#[cfg(not(changed))]
#[derive(Default)]
struct Span {
    lo: usize,
    hi: usize,
}
#[cfg(changed)]
#[derive(Default)]
struct Span(u32);

struct Ident {
    text: String,
    span: Span,
    is_raw: bool,
}

enum Expr {
    Number(u32, Span),
    Name(Ident),
    Negated(Box<Expr>, Span),
    Call { callee: Ident, arguments: Vec<Expr>, close: Span },
}

trait Item {}
struct Constant(u16, Span, u64, Option<Box<Expr>>);
impl Item for Constant {}

#[repr(C)]
struct HeapInfo([usize; 10]);
extern "C" {
    fn mallinfo2() -> HeapInfo;
}

fn ident() -> Ident {
    Ident { text: "SECRET".to_string(), span: Span::default(), is_raw: false }
}

fn main() {
    let (mut calls, mut names, mut shared) = (Vec::new(), HashMap::new(), Vec::new());
    let mut items: Vec<Box<dyn Item>> = Vec::new();
    let mut slices: Vec<Rc<[Ident]>> = Vec::new();
    let mut spans: Vec<Rc<[Span]>> = Vec::new();
    for at in 0..COUNT {
        slices.push(Rc::new([ident(), ident()]));
        spans.push(Rc::new([Span::default(), Span::default()]));
        let negated = Expr::Negated(Box::new(Expr::Number(1, Span::default())), Span::default());
        let arguments = vec![negated, Expr::Name(ident())];
        calls.push(Expr::Call { callee: ident(), arguments, close: Span::default() });
        names.insert(at as u32, ident());
        shared.push(Rc::new(ident()));
        items.push(Box::new(Constant(1, Span::default(), 2, None)));
    }
    // The peak must be here, and not where a table moves.
    let ballast = vec![1u8; 1 << 20];
    let HeapInfo(heap) = unsafe { mallinfo2() };
    eprintln!("in use: {}", heap[4] + heap[7] + ballast[std::env::args().count()] as usize - 1);
}
