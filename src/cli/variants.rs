//! `neutron variants`.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::common::{CatalogArg, VariantName, find};
use neutron::eval;
use neutron::rules::Ruleset;
use neutron::rules::variants::definition;

#[derive(clap::Args)]
pub struct Args {
    /// The variant to show [default: list them all]
    #[arg(value_parser = VariantName, hide_possible_values = true)]
    name: Option<String>,
    /// The same as NAME
    #[arg(long, value_name = "NAME", value_parser = VariantName, hide_possible_values = true, conflicts_with = "name")]
    variant: Option<String>,
    #[command(flatten)]
    catalog: CatalogArg,
    /// Print one JSON object a variant
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (catalog, out) = (args.catalog.read()?, &mut io::stdout().lock());
    let named = args.name.or(args.variant).map(|name| find(&catalog, &name));
    match named {
        _ if args.json => {
            let mut shown = catalog.all().filter(|&variant| named.is_none_or(|named| named == variant));
            shown.try_for_each(|variant| writeln!(out, "{}", describe(variant)))?;
        }
        Some(variant) => show(out, variant)?,
        None => {
            let width = catalog.all().map(|variant| variant.name().len()).max().unwrap_or(0);
            for variant in catalog.all() {
                let (files, ranks) = (variant.files(), variant.ranks());
                writeln!(out, "{variant:width$}  {files}x{ranks}  {}", title(variant))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn title(variant: Ruleset) -> String {
    if variant.is_built_in() { variant.title().to_owned() } else { format!("Derived from {}", variant.base()) }
}

fn show(out: &mut impl Write, variant: Ruleset) -> io::Result<()> {
    let start = variant.start();
    writeln!(out, "{variant}: {}\n\n{}\n\n{start}\n", title(variant), start.diagram())?;
    writeln!(out, "White's pieces are upper case.\n{}", variant.rules().join("\n"))
}

fn describe(variant: Ruleset) -> Value {
    json!({
        "name": variant.name(),
        "title": variant.title(),
        "built_in": variant.is_built_in(),
        "files": variant.files(),
        "ranks": variant.ranks(),
        "start": variant.start().to_string(),
        "rules": variant.rules(),
        "definition": definition(variant),
        "network": eval::Layout::of(variant).built_in_game().is_some(),
    })
}
