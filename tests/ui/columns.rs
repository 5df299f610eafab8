use pack_core::{Columns, Pack};

#[derive(Pack, Columns)]
enum NotAStruct {
    One,
}

#[derive(Pack, Columns)]
struct NothingToPack(#[pack(skip)] u8);

#[derive(Columns)]
struct NotPack {
    id: u8,
}

#[derive(Pack, Columns)]
struct Borrows<'a> {
    name: &'a str,
}

#[derive(Pack, Columns)]
struct Clashes {
    speed: u8,
    set_speed: u8,
    to_value: u8,
    len: u8,
    len_column: u8,
}

#[derive(Default)]
struct Handle;

#[derive(Pack, Columns)]
struct SkippedWithoutClone {
    id: u8,
    #[pack(skip)]
    handle: Handle,
}

#[derive(Pack, Columns)]
struct FieldNotPack {
    handle: Handle,
}

#[derive(Pack, Columns)]
struct ReportedOnce {
    #[pack(bit = 3)]
    misspelt: u8,
    #[pack(bits = 9)]
    too_wide: u8,
}

#[derive(Pack)]
struct CodecOnColumns(#[pack(bits = 3)] ReportedOnceColumns);

fn main() {}
