//! Every shape of struct, and its surroundings.

use std::borrow::Cow;
use std::marker::PhantomData;

use pack_core::{Columns, Pack, decode, encode};

#[test]
fn a_tuple_struct() {
    #[derive(Debug, PartialEq, Pack, Columns)]
    struct Pair(#[pack(bits = 3)] u8, bool);

    let mut columns = PairColumns::default();
    columns.push(&Pair(5, false)).unwrap();
    columns.get_mut(0).unwrap().set_field_1(true).unwrap();
    assert_eq!((columns.field_0().next(), columns.pop()), (Some(5), Some(Pair(5, true))));
}

#[test]
fn a_struct_whose_fields_cannot_be_borrowed() {
    #[derive(Clone, Copy, Pack, Columns)]
    #[repr(C, packed)]
    struct Unaligned(u8, u32);

    let mut columns = UnalignedColumns::new();
    columns.push(&Unaligned(1, 70_000)).unwrap();
    assert_eq!({ columns.swap_remove(0).1 }, 70_000);
}

trait Game {
    type Id;
}

#[derive(Debug, PartialEq)]
struct Chess;

impl Game for Chess {
    type Id = u16;
}

#[derive(Pack, Columns)]
struct Generic<'a, G: Game, T: Copy = f32, const BITS: u32 = 4>
where
    Self: Sized,
{
    #[pack(bits = BITS)]
    id: G::Id,
    #[quant(step = 1, min = 0, max = Self::LIMIT)]
    value: T,
    label: Cow<'a, str>,
    #[pack(skip)]
    extra: Option<T>,
    game: PhantomData<G>,
}

impl<G: Game, T: Copy, const BITS: u32> Generic<'_, G, T, BITS> {
    const LIMIT: f64 = 15.0;
}

#[test]
fn lifetimes_types_and_constants() {
    let label = String::from("pawn");
    let row =
        |id| Generic { id, value: 99.0, label: Cow::from(&label), extra: None, game: PhantomData };
    let mut columns = GenericColumns::<Chess>::with_capacity(64);
    columns.push(&row(15)).unwrap();
    assert_eq!(*columns.push(&row(16)).unwrap_err().path(), "id");

    let columns: GenericColumns<Chess> = decode(&encode(&columns).unwrap()).unwrap();
    let view = columns.get(0).unwrap();
    assert_eq!(
        (view.id(), view.value(), view.label(), view.extra()),
        (15, 15.0, "pawn".into(), None)
    );
}

#[test]
fn one_struct_is_packed_or_not_by_its_argument() {
    #[derive(Pack, Columns)]
    struct Holder<T>(T);

    assert_eq!(HolderColumns::<bool>::with_capacity(64).heap_bytes(), 8);
    assert_eq!(HolderColumns::<Option<bool>>::with_capacity(64).heap_bytes(), 64);
}

#[test]
fn recursion_through_a_box_and_through_the_columns() {
    #[derive(Debug, PartialEq, Pack, Columns)]
    struct Node {
        value: u8,
        next: Option<Box<Self>>,
        #[pack(recursive)]
        children: NodeColumns,
    }

    let leaf = |value| Node { value, next: None, children: NodeColumns::new() };
    let mut root = Node { next: Some(Box::new(leaf(2))), ..leaf(1) };
    root.children.push(&leaf(3)).unwrap();
    let mut columns = NodeColumns::new();
    columns.push(&root).unwrap();
    assert_eq!(decode::<NodeColumns>(&encode(&columns).unwrap()).unwrap().pop(), Some(root));
}

#[test]
fn fields_named_like_methods_and_keywords() {
    #[derive(Pack, Columns)]
    struct Span {
        len: u8,
        r#type: u8,
        index: u8,
        clone: bool,
        table: u8,
    }

    let mut columns = SpanColumns::new();
    columns.push(&Span { len: 7, r#type: 1, index: 2, clone: true, table: 3 }).unwrap();
    columns.get_mut(0).unwrap().set_type(9).unwrap();
    assert_eq!((columns.len(), columns.clone().len_column().next()), (1, Some(7)));
    let row = columns.get(0).unwrap();
    assert_eq!((row.len(), row.r#type(), row.index(), row.table()), (7, 9, 2, 3));
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile_surroundings {
    use ::pack_core as renamed;

    struct Option;
    struct Result;
    struct Some;
    struct Ok;
    struct Clone;
    struct usize;

    #[derive(renamed::Pack)]
    struct Secret(bool);

    #[derive(renamed::Pack, renamed::Columns)]
    #[pack(crate = renamed)]
    pub struct Public {
        #[pack(bits = 3)]
        pub open: u8,
        secret: Secret,
        #[pack(skip)]
        cache: u8,
    }

    pub fn one() -> Public {
        Public { open: 5, secret: Secret(true), cache: 0 }
    }
}

#[test]
fn no_prelude_a_renamed_crate_and_a_private_field() {
    let mut columns = hostile_surroundings::PublicColumns::new();
    columns.push(&hostile_surroundings::one()).unwrap();
    assert_eq!(columns.open().collect::<Vec<_>>(), [5]);
}

#[test]
fn columns_are_shared_between_threads() {
    let columns = crate::columns_of(&crate::players(10, 1));
    let ids = columns.id();
    let copied = std::thread::scope(|scope| scope.spawn(|| (columns.clone(), ids.len())).join());
    assert_eq!(copied.unwrap(), (columns, 10));
}
