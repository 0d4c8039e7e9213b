//! Trying an engine before the first game, and working out its options.

use std::sync::Arc;

use super::reply::EngineOption;
use super::{EngineSpec, Failure, Greeting, Player, Protocol, Supervision, hints};
use crate::arena::{Error, MatchRequest};
use crate::eval::{Network, NetworkError};
use crate::rules::{History, Variant};

const VARIANT_PATH: &str = "Variant Path";
/// Switches this program's tables and built-in proofs, in every release.
const USE_TABLES: &str = "Use Tables";

/// An engine that has started, and has taken its options.
pub struct Entrant {
    /// With the option for tables, if the match has set that.
    pub spec: EngineSpec,
    pub protocol: Protocol,
    /// Whether it is a release of this program whose own options say nothing of tables.
    pub match_decides_on_tables: bool,
    /// Its `setoption` commands.
    pub(super) setup: Vec<String>,
}

impl Entrant {
    /// Starts the engine once, to learn its protocol and to try its options. `use_tables` of `None` leaves that option
    /// alone. Returns `None` if the match was stopped.
    pub fn inspect(
        spec: &EngineSpec,
        request: &MatchRequest,
        use_tables: Option<bool>,
        supervision: &Arc<Supervision>,
    ) -> Result<Option<Self>, Error> {
        let refuse = |failure| match failure {
            Failure::Stopped => Ok(None),
            Failure::Crash(cause) => Err(Error::engine(spec, format!("it ended before the first game: {cause}"))),
            Failure::Silence(cause) => Err(Error::engine(spec, format!("{cause}; {}", hints::FLUSH))),
            Failure::Flood => Err(Error::engine(spec, "it floods its output")),
        };
        let mut player = Player::spawn(spec, supervision)?;
        let greeting = match spec.protocol {
            Some(protocol) => player.greet(protocol).map(Some),
            None => player.probe(),
        };
        let Greeting { protocol, name, options } = match greeting {
            Ok(Some(greeting)) => greeting,
            Ok(None) => {
                player.quit();
                let spec = EngineSpec { protocol: Some(Protocol::Ugi), ..spec.clone() };
                return Self::inspect(&spec, request, use_tables, supervision);
            }
            Err(failure) => return refuse(failure),
        };
        let is_ours = name.starts_with("Neutron ") && find(&options, USE_TABLES).is_some();
        let match_decides_on_tables = is_ours && spec.option(USE_TABLES).or(spec.option("Table Path")).is_none();
        let mut spec = spec.clone();
        spec.options
            .extend(use_tables.filter(|_| match_decides_on_tables).map(|on| (USE_TABLES.into(), on.to_string())));

        // This program passes over a network for another game, so a match would not measure what it was meant to.
        if let Some(file) = spec.option("Eval File").filter(|_| is_ours)
            && let Err(NetworkError::OtherGame(own, wanted)) =
                Network::read_for(&spec.dir.clone().unwrap_or_default().join(file), request.variant)
        {
            return Err(Error::engine(&spec, format!("its Eval File is for {own}, and not for {wanted}")));
        }
        let setup = setup_commands(&spec, request, &options).map_err(|problem| Error::engine(&spec, problem))?;
        match player.sync(&[]).and_then(|_| player.sync(&setup)) {
            Ok(None) => player.quit(),
            Ok(Some(complaint)) => return Err(Error::engine(&spec, format!("it refuses its options: {complaint}"))),
            Err(failure) => return refuse(failure),
        }
        Ok(Some(Self { spec, protocol, match_decides_on_tables, setup }))
    }
}

fn is_variant(name: &str) -> bool {
    ["Variant", "UCI_Variant"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn find<'a>(options: &'a [EngineOption], name: &str) -> Option<&'a EngineOption> {
    options.iter().find(|option| option.name.eq_ignore_ascii_case(name) || is_variant(name) && is_variant(&option.name))
}

fn setup_commands(spec: &EngineSpec, request: &MatchRequest, options: &[EngineOption]) -> Result<Vec<String>, String> {
    let (variant, find) = (request.variant, |name| find(options, name));
    let file =
        spec.option(VARIANT_PATH).map(String::from).or(request.catalog.path().map(|file| file.display().to_string()));
    // The file comes first, and adds choices that the greeting could not list.
    let handed_on = find(VARIANT_PATH).zip(file).map_or(Ok(None), |(option, file)| option.command(&file))?;
    let mut commands = Vec::from_iter(handed_on.clone());
    match (spec.options.iter().find(|(name, _)| is_variant(name)), find("Variant")) {
        (Some((name, value)), _) if value.parse::<Variant>().is_ok_and(|named| variant != named.into()) => {
            return Err(format!("option {name} is {value}, but the match is of {variant}; use --variant"));
        }
        // The engine has its own name for the game, or plays no other.
        (Some(_), _) | (None, None) => {}
        (None, Some(option)) if handed_on.is_some() && !variant.is_built_in() => {
            commands.push(format!("setoption name {} value {variant}", option.name));
        }
        (None, Some(option)) => commands.extend(option.command(variant.name())?),
    }
    if let Some(option) = find("Move Limit").filter(|_| request.move_limit != History::DEFAULT_MOVE_LIMIT) {
        commands.extend(option.command(&request.move_limit.to_string())?);
    }
    if spec.ponder {
        commands.extend(find("Ponder").ok_or("it cannot ponder: it lists no Ponder option")?.command("true")?);
    }
    for (name, value) in
        spec.options.iter().filter(|(name, _)| !name.eq_ignore_ascii_case(VARIANT_PATH) || handed_on.is_none())
    {
        let option = find(name).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|option| option.name.as_str()).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("unknown option \"{name}\"; it lists {names}")
        })?;
        commands.extend(option.command(value)?);
    }
    Ok(commands)
}
