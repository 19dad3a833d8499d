//! What the drivers in Rust share. driver.h says what each does.

#[repr(C)]
struct HeapInfo([usize; 10]);

extern "C" {
    fn mallinfo2() -> HeapInfo;
}

pub fn texts() -> impl Iterator<Item = String> {
    let list = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let paths: Vec<String> = list.lines().map(String::from).collect();
    paths.into_iter().map(|path| std::fs::read_to_string(path).unwrap())
}

pub fn print_heap() {
    let HeapInfo(numbers) = unsafe { mallinfo2() };
    let (mapped, in_use) = (numbers[4], numbers[7]);
    eprintln!("heap in use: {}", mapped + in_use);
}
