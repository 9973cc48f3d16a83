//! syn's tree of each source on stdin.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, ExprClosure, ExprMacro, LitStr, Macro, MetaList, Stmt, Token, Type};

/// Takes out the differences in the tree that leave the meaning as it is.
struct Plain;

impl VisitMut for Plain {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Expr::Paren(inner) = expr {
            *expr = (*inner.expr).clone();
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_type_mut(&mut self, kind: &mut Type) {
        while let Type::Paren(inner) = kind {
            *kind = (*inner.elem).clone();
        }
        visit_mut::visit_type_mut(self, kind);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let is_empty = |statement: &Stmt| statement.to_token_stream().to_string() == ";";
        block.stmts.retain(|statement| !is_empty(statement));
        for statement in &mut block.stmts {
            if let Stmt::Macro(call) = statement {
                let (attrs, mac) = (call.attrs.clone(), call.mac.clone());
                *statement = Stmt::Expr(Expr::Macro(ExprMacro { attrs, mac }), call.semi_token);
            }
        }
        visit_mut::visit_block_mut(self, block);
        let count = block.stmts.len();
        for (index, statement) in block.stmts.iter_mut().enumerate() {
            if let Stmt::Expr(expr, semicolon) = statement
                && (index + 1 < count || has_no_value(expr))
            {
                *semicolon = None;
            }
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        visit_mut::visit_arm_mut(self, arm);
        unwrap_block(&mut arm.body);
        arm.comma = None;
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        visit_mut::visit_expr_closure_mut(self, closure);
        unwrap_block(&mut closure.body);
    }

    fn visit_meta_list_mut(&mut self, list: &mut MetaList) {
        let text = list.tokens.to_string().replace(' ', "").replace(",)", ")");
        list.tokens = text.trim_end_matches(',').to_token_stream();
    }

    fn visit_lit_str_mut(&mut self, string: &mut LitStr) {
        *string = LitStr::new(&string.value(), string.span());
    }

    /// Arguments that are expressions are compared as such, and others as tokens.
    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let tokens = &call.tokens;
        let list = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let arguments = list.map(Vec::from_iter).or_else(|_| {
            syn::parse2::<Expr>(quote::quote!([#tokens])).map(|repetition| vec![repetition])
        });
        let text = match arguments {
            Ok(mut arguments) => {
                arguments
                    .iter_mut()
                    .for_each(|argument| self.visit_expr_mut(argument));
                without_commas(&format!("{arguments:?}"))
            }
            Err(_) => tokens.to_string().replace([' ', ','], ""),
        };
        call.tokens = text.to_token_stream();
    }
}

fn has_no_value(expr: &Expr) -> bool {
    use Expr::{Break, Continue, ForLoop, Return, While};
    matches!(
        expr,
        Return(_) | Break(_) | Continue(_) | ForLoop(_) | While(_)
    )
}

fn unwrap_block(body: &mut Expr) {
    while let Expr::Block(block) = body
        && let [Stmt::Expr(only, None)] = &block.block.stmts[..]
    {
        *body = only.clone();
    }
}

fn without_commas(tree: &str) -> String {
    tree.replace(", Comma", "").replace("Some(Comma)", "None")
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for source in input.split('\0') {
        match syn::parse_file(source) {
            // rustc takes no such space, though syn does.
            Ok(_) if source.contains('\u{a0}') => println!("!"),
            Ok(mut file) => {
                Plain.visit_file_mut(&mut file);
                println!("{}", without_commas(&format!("{file:?}")).escape_debug());
            }
            Err(_) => println!("!"),
        }
    }
}
