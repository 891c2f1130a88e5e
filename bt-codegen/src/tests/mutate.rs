//! Damaged trees for the parsers. The tests choose by a seeded generator, and cargo-fuzz by its input.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use crate::{Language, compile};

const TREES: &str = r#"
    #[doc="Text."]
    # [ derive ( Clone , Debug , PartialEq , Serialize , Deserialize ) ] # [ cfg_attr ( test , allow ( unused ) ) ]
    pub ( crate ) tree Task < 'a , M : Motor , const N : usize > ( cx : & mut Frame < '_ , M > , route : & 'a [ u8 ] )
    where M : Send {
        "all" : Fallback {
            Guard ( cx . on , abort = both , wake = Wake :: NEVER ) { Cooldown ( 1.5s ) { use Sub :: < M > ( 1 , 2s ) with cx . arm } }
            Service ( cx . scan ( ) , every = 5ms , jitter = 1ms ) { Parallel ( success = 1 , failure = 2 ) {
                run moves :: Walk { to : 3 } , run pick ( ) as Box < dyn Action < Cx > > , @ Own ( 1 ) { Once { Running } } ,
            } } ,
            Match ( cx . take ( ) ) { Some ( x ) if x > 1 => run Go ( x ) , _ => Random { 2 => Success , 1 => Wait ( cx . t ) } } ,
            ReactiveSequence { if cx . a . iter ( ) . any ( | a , b | a < b ) , Retry ( 3 ) { do { cx . go ( ) ? ; } } } ,
            if unsafe { Self :: f :: < $ ( 1 + 1 ) > ( ) } as $ ( u8 ) < $ ( - 1 ) . abs ( ) , do { $ ( let a = 1s ) $ ( a ) } ,
            While ( cx . on , abort = none ) { Timeout ( 1s ) { SimpleParallel { Loop { Failure } , Invert { use Task } } } } ,
        }
    }
    # [ pleach ( crate = bt ) ] tree Sub ( cx : & mut dyn Arm ) { Forever { Race { Repeat ( cx . n ) { Success } } } }
"#;

const BINDINGS: &str = r#"
    # [ derive ( Clone , Debug , Serialize , Deserialize ) ] tree Shift ( cx : & mut Robot , n : u32 ) {
        Priority ( wake = Wake :: NEVER ) {
            cx . low < 15 || cx . docked ( ) => Forget ( cx . fresh ) { use Carefully ( 1 ) { run Dock , Yield } } ,
            cx . on => Utility ( margin = 0.1 , abort = none ) { 0.5 => Yield , cx . fear => Random { n => Success , 2 => Failure } } ,
            _ => Resumable { While ( let Some ( ref order : Order < A , B > ) = cx . orders . pop ( ) ) { Finally {
                SequenceWithMemory {
                    let ref mut route : Vec < Pose > = run Plan :: to ( order . shelf ) with cx . map ,
                    let Order { id : ( id : u32 ) , .. } = * order ,
                    For ( ( i : usize , _ ) in route . iter ( ) . enumerate ( ) ) { run Drive ( i , id ) } ,
                    Match ( cx . mode , abort = self ) { A ( x : u8 ) | B ( x : u8 ) if x > 1 => if x > n , y @ 1 ..= 3 => run Go ( y ) } ,
                } ,
                Guard ( let Some ( goal : Pose ) = cx . goal , on_change = restart ) { run Go ( goal ) } ,
            } } } ,
        }
    }
    tree Carefully ( cx : & mut Robot , n : u32 ) { Race { Retry ( n ) { Sequence { Child , Child ( 0 ) } } , Child ( 1 ) } }
"#;

const RULES: &str = r#"
    pub tree Mind ( npc : & mut Npc ) {
        Default = " IsThirsty & ! ( A || B ) && [ Drink ] | Idle " ;
        Idle = ! Heal & ( Move | [ Type ] ) ;
        Heal = { "And" ; "IsLow" ; { "Or" ; "[Use]" ; Default } } ;
    }
"#;

const STRAYS: &str = "0 -1 4294967296 1e9s 0x1s 'a' 'a b\"\" \"\" r#type self Self _ $ é . .. ..= :: < > -> => | && ; # ! fn impl let else in";

/// Compiles the samples with some words dropped, added or changed. `pick(n)` gives a number below `n`.
pub fn compile_damaged(edits: usize, pick: &mut impl FnMut(usize) -> usize) {
    let (sample, language) =
        [(TREES, Language::Tree), (BINDINGS, Language::Tree), (RULES, Language::Logic)][pick(3)];
    let mut words: Vec<_> = sample.split(' ').filter(|word| !word.is_empty()).collect();
    let is_bracket =
        |word: &str| word == "\"" || word.contains(['(', ')', '[', ']', '{', '}', '\n']);
    let spare: Vec<_> =
        words.iter().copied().filter(|word| !is_bracket(word)).chain(STRAYS.split(' ')).collect();
    for _ in 0..edits {
        let (at, other) = (pick(words.len()), spare[pick(spare.len())]);
        match pick(4) {
            0 => words.insert(at, other),
            1 => words.insert(at, ["()", "{}", "[]"][pick(3)]),
            _ if is_bracket(words[at]) => {}
            2 => words[at] = other,
            _ => words[at] = "",
        }
    }
    // Operators of two characters are whole words, so that spaces do not part them.
    let source = words.join(" ");
    assert!(compile_text(&source, language), "the damage must leave tokens:\n{source}");
}

/// Whatever is tokens must compile, without a panic, to something that parses. Says whether it was.
#[must_use]
pub fn compile_text(source: &str, language: Language) -> bool {
    let Ok(tokens) = source.parse() else { return false };
    let expansion = without_crate(compile(with_fragments(tokens), language));
    if let Err(error) = syn::parse2::<syn::File>(expansion) {
        panic!("the expansion does not parse: {error}\n{source}");
    }
    true
}

/// Unlike rustc, syn takes a statement such as `crate.x` for an item. `self` fits wherever `crate` does.
fn without_crate(tokens: TokenStream) -> TokenStream {
    let renamed = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(word) if word == "crate" => Ident::new("self", word.span()).into(),
        TokenTree::Group(it) => Group::new(it.delimiter(), without_crate(it.stream())).into(),
        token => token,
    });
    renamed.collect()
}

/// Makes each `$(..)` a fragment of `macro_rules!`, which has no spelling.
fn with_fragments(tokens: TokenStream) -> TokenStream {
    let mut all = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            all.push(token);
            continue;
        };
        let is_dollar =
            |last: &mut TokenTree| matches!(last, TokenTree::Punct(sign) if sign.as_char() == '$');
        let is_fragment =
            group.delimiter() == Delimiter::Parenthesis && all.pop_if(is_dollar).is_some();
        let delimiter = if is_fragment { Delimiter::None } else { group.delimiter() };
        all.push(Group::new(delimiter, with_fragments(group.stream())).into());
    }
    all.into_iter().collect()
}
