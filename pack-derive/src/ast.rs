//! The type being derived, with its attributes. A struct is an enum of one nameless variant.

use proc_macro2::TokenStream;
use quote::quote;
use syn::WherePredicate;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, GenericArgument, Ident, LitStr, Member, PathArguments, Token, Type};

use crate::attr::{Keys, Place, refuse_field_attributes};
use crate::errors::Errors;
use crate::tokens::{any_ident, generated, generated_at};

pub struct Container<'a> {
    pub input: &'a DeriveInput,
    pub pack: Keys,
    /// The path of `pack-core`.
    pub krate: TokenStream,
    pub bound: Option<Vec<WherePredicate>>,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub ident: Option<&'a Ident>,
    /// In the schema.
    pub name: String,
    pub pack: Keys,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub source: &'a syn::Field,
    pub member: Member,
    /// In the schema.
    pub name: String,
    /// Its place among the fields of all variants.
    pub number: usize,
    pub pack: Keys,
    pub quant: Keys,
    pub delta: Keys,
    pub recursive: bool,
    /// Its attributes have a mistake that is already reported.
    pub invalid: bool,
}

impl<'a> Container<'a> {
    pub fn new(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        refuse_field_attributes(&input.attrs, errors);
        let pack = Keys::read(&input.attrs, Place::Type, errors);
        let mut count = 0;
        let mut fields = |fields: &'a syn::Fields, errors: &mut Errors| -> Vec<_> {
            let all = fields.iter().zip(fields.members()).zip(count..);
            count += fields.len();
            all.map(|((source, member), number)| {
                Field::new(source, member, number, &input.ident, errors)
            })
            .collect()
        };
        let variants = match &input.data {
            Data::Struct(data) => {
                let fields = fields(&data.fields, errors);
                vec![Variant { ident: None, name: String::new(), pack: Keys::default(), fields }]
            }
            Data::Enum(data) => (data.variants.iter())
                .map(|variant| {
                    refuse_field_attributes(&variant.attrs, errors);
                    let pack = Keys::read(&variant.attrs, Place::Variant, errors);
                    let name = schema_name(&pack, variant.ident.unraw().to_string(), errors);
                    Variant {
                        ident: Some(&variant.ident),
                        name,
                        pack,
                        fields: fields(&variant.fields, errors),
                    }
                })
                .collect(),
            Data::Union(data) => {
                let message =
                    "a union can't be packed, since nothing tells which field is live; use an enum";
                errors.add(data.union_token.span, message);
                vec![]
            }
        };
        let krate = crate_path(&pack, errors).unwrap_or_else(|| quote!(::pack_core));
        let bound = bound(&pack, errors);
        Self { input, pack, krate, bound, variants }
    }

    pub fn is_enum(&self) -> bool {
        !matches!(self.input.data, Data::Struct(_))
    }

    pub fn is_repr_packed(&self) -> bool {
        let mut reprs = self.input.attrs.iter().filter(|attr| attr.path().is_ident("repr"));
        reprs.any(|repr| any_ident(quote!(#repr), &mut |ident, _| ident == "packed"))
    }

    /// Allows the lints that the user has allowed within the type, since the output repeats their
    /// tokens. A deprecated type allows its own use.
    pub fn allowed_lints(&self) -> TokenStream {
        let variants = match &self.input.data {
            Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.attrs).collect(),
            _ => vec![],
        };
        let fields = self.fields().flat_map(|field| &field.source.attrs);
        let lists = self.input.attrs.iter().chain(variants).chain(fields).filter_map(|attribute| {
            let path = attribute.path();
            let list = attribute.meta.require_list().ok();
            list.filter(|_| path.is_ident("allow") || path.is_ident("expect"))
        });
        let lints = lists.map(|list| &list.tokens);
        let is_deprecated = self.input.attrs.iter().any(|attr| attr.path().is_ident("deprecated"));
        let deprecated = is_deprecated.then(|| quote!(#[allow(deprecated)]));
        quote!(#(#[allow(#lints)])* #deprecated)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

impl<'a> Variant<'a> {
    pub fn wire_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| !field.is_skipped())
    }

    /// The field that another's `velocity` names, and its position among those on the wire.
    pub fn velocity_of(&self, field: &Field<'_>) -> Option<(usize, &Field<'a>)> {
        let named: Member = syn::parse2(field.pack.get("velocity")?.value.clone()).ok()?;
        let mut fields = self.wire_fields().enumerate();
        fields.find(|(_, other)| other.member == named && other.number != field.number)
    }
}

impl<'a> Field<'a> {
    fn new(
        source: &'a syn::Field,
        member: Member,
        number: usize,
        owner: &Ident,
        errors: &mut Errors,
    ) -> Self {
        let before = errors.len();
        let [pack, quant, delta] = [Place::Field, Place::Quant, Place::Delta]
            .map(|place| Keys::read(&source.attrs, place, errors));
        let own_name = match &member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        let name = schema_name(&pack, own_name, errors);
        let member = match member {
            Member::Named(ident) => Member::Named(generated(&ident)),
            Member::Unnamed(index) => {
                Member::Unnamed(syn::Index { span: generated_at(index.span), ..index })
            }
        };
        let converted = pack.has("with") || pack.has("serde");
        let recursive = pack.has("recursive") || !converted && holds(&source.ty, owner);
        Self {
            source,
            member,
            name,
            number,
            pack,
            quant,
            delta,
            recursive,
            invalid: errors.len() > before,
        }
    }

    pub fn is_converted(&self) -> bool {
        self.pack.has("with") || self.pack.has("serde")
    }

    /// An invalid field is left off the wire, so that its type brings no further errors.
    pub fn is_skipped(&self) -> bool {
        self.invalid || self.pack.has("skip")
    }
}

/// Whether the type plainly holds its owner, which spares the commonest recursive types the
/// attribute. It looks only into standard containers: a `Handle<Self>` holds no `Self`.
pub fn holds(ty: &Type, owner: &Ident) -> bool {
    const CONTAINERS: [&str; 15] = [
        "Option", "Result", "Box", "Rc", "Arc", "Cow", "Vec", "VecDeque", "BTreeMap", "BTreeSet",
        "HashMap", "HashSet", "RefCell", "ArrayVec", "SmallVec",
    ];
    match ty {
        Type::Array(array) => holds(&array.elem, owner),
        Type::Slice(slice) => holds(&slice.elem, owner),
        Type::Group(group) => holds(&group.elem, owner),
        Type::Paren(paren) => holds(&paren.elem, owner),
        Type::Reference(reference) => holds(&reference.elem, owner),
        Type::Tuple(tuple) => tuple.elems.iter().any(|element| holds(element, owner)),
        Type::Path(path) if path.qself.is_none() => {
            let Some(last) = path.path.segments.last() else { return false };
            if path.path.segments.len() == 1 && (last.ident == *owner || last.ident == "Self") {
                return true;
            }
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return false };
            CONTAINERS.iter().any(|name| last.ident == name)
                && arguments.args.iter().any(
                    |argument| matches!(argument, GenericArgument::Type(ty) if holds(ty, owner)),
                )
        }
        _ => false,
    }
}

fn string(keys: &Keys, key: &str, example: &str, errors: &mut Errors) -> Option<LitStr> {
    let entry = keys.get(key)?;
    let text = syn::parse2(entry.value.clone()).ok();
    if text.is_none() {
        errors.add(entry.span, format!("`{key}` takes a string, such as `{key} = \"{example}\"`"));
    }
    text
}

fn schema_name(keys: &Keys, own: String, errors: &mut Errors) -> String {
    string(keys, "rename", "old_name", errors).map_or(own, |name| name.value())
}

fn crate_path(keys: &Keys, errors: &mut Errors) -> Option<TokenStream> {
    let entry = keys.get("crate")?;
    let quoted = syn::parse2::<LitStr>(entry.value.clone());
    let path: syn::Result<syn::Path> =
        quoted.map_or_else(|_| syn::parse2(entry.value.clone()), |text| text.parse());
    if path.is_err() {
        errors.add(entry.span, "`crate` takes a path, such as `crate = my_pack`");
    }
    path.ok().map(|path| quote!(#path))
}

fn bound(keys: &Keys, errors: &mut Errors) -> Option<Vec<WherePredicate>> {
    let text = string(keys, "bound", "T: Pack", errors)?;
    let predicates = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated);
    predicates.map(|list| list.into_iter().collect()).map_err(|error| errors.push(error)).ok()
}
