//! Warnings and errors that the reader has worded, and that hold only if the user's types are so.

use pleach_xml_reader::keys::Type;
use pleach_xml_reader::lints::{OneSided, PortKind};
use pleach_xml_reader::nav2::{ROUND_ROBIN_DOUBT, is_in_doubt};
use pleach_xml_reader::report::{Report, Severity};
use pleach_xml_reader::source::Place;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::access::Writer;

impl Writer<'_> {
    /// Comes after all nodes have been bound.
    pub fn doubts(&mut self, one_sided: Vec<OneSided<'_>>) {
        let tables = Vec::from_iter(self.typed_nodes.iter().map(|id| self.names.ports(id)));
        for OneSided { key, severity, place, message, ports, kind } in one_sided {
            let test = match kind {
                PortKind::Output => quote!(is_output),
                PortKind::Input => quote!(is_input),
                PortKind::RequiredInput => quote!(is_required_input),
            };
            let tests = ports.iter().map(|(id, port)| {
                let (ports, index) = (self.names.ports(id), self.names.port(id, port));
                quote!(__xml::#test(#ports, #index))
            });
            let is_so = quote!(true #(&& #tests)* #(&& !__xml::is_a_default(#key, #tables))*);
            self.report_if(is_so, severity, place, message);
        }
        self.refuse_rounding();
        // To map the ID, or to import a `RoundRobin` without the port, is to choose.
        let nodes = self.trees.iter().flat_map(|tree| tree.root.descendants());
        for node in nodes.filter(|node| is_in_doubt(node)) {
            if !self.names.mapped.contains_key(&node.id) {
                let port = self.names.port(&node.id, "wrap_around");
                self.report_if(
                    quote!(#port != __xml::NO_PORT),
                    Severity::Warning,
                    node.place,
                    ROUND_ROBIN_DOUBT.to_owned(),
                );
            }
        }
    }

    fn refuse_rounding(&mut self) {
        let keys = self.keys;
        for (slot, place) in keys.with_spares() {
            let ty @ Type::Strongest(claims) = self.type_of(slot) else { continue };
            let (claims, family) = (self.names.claims(claims), self.names.family(ty));
            let (key, site) =
                (self.described(slot, keys.scopes.slots[slot].name), self.site(place));
            let arguments =
                quote!(#key, !__xml::Claim::are_rounded(#claims, #family), [__xml::ROUNDED], #site);
            self.check(
                slot,
                "rounded".to_owned(),
                quote_spanned!(self.names.span=> __xml::check_type(#arguments);),
            );
        }
    }

    /// A macro can warn only by using what is deprecated.
    fn report_if(&mut self, is_so: TokenStream, severity: Severity, place: Place, message: String) {
        let message = Report { severity, place: Some(place), message }.render(self.sources);
        let report = match severity {
            Severity::Error => {
                quote_spanned!(self.names.span=> __xml::refuse_if(__IS_SO, #message))
            }
            Severity::Warning => {
                let used = quote_spanned!(self.names.span=> Doubt::<__IS_SO>::HERE);
                quote! {
                    struct Doubt<const IS_SO: __xml::bool>;

                    #[allow(dead_code)]
                    impl Doubt<false> {
                        const HERE: () = ();
                    }

                    #[allow(dead_code)]
                    impl Doubt<true> {
                        #[deprecated = #message]
                        const HERE: () = ();
                    }

                    #used
                }
            }
        };
        self.names
            .items
            .extend(quote!(const _: () = { const __IS_SO: __xml::bool = #is_so; #report };));
    }
}
