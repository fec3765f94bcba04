//! A scenario is one Spark SQL script. This reads it into tables, settings and queries, and edits its text.
//!
//! It is the only user of sqlparser. What leaves it is the smaller tree in [`syntax`].

mod create_table;
mod dialect;
pub mod edit;
mod expression;
mod literal;
mod query;
mod source;
pub mod syntax;

use crate::csv::Files;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::plan::Table;
use crate::settings::Settings;
use source::{Source, Statement};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;
use std::rc::Rc;
use syntax::{Name, NamedQuery, Query};

/// What the statements so far have declared and set.
#[derive(Clone, Debug, Default)]
pub struct Session {
    pub settings: Settings,
    pub tables: Vec<Rc<Table>>,
    pub views: Vec<Rc<NamedQuery>>,
}

impl Session {
    pub fn table(&self, name: &str) -> Option<&Rc<Table>> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    pub fn unknown_table(&self, name: &Name) -> Diagnostic {
        let known = self.tables.iter().map(|table| &table.name).chain(self.views.iter().map(|view| &view.name.text));
        Diagnostic::spark("TABLE_OR_VIEW_NOT_FOUND", format!("There is no table or view `{}`.", name.text))
            .with_help("Declare it with CREATE TABLE before the query.")
            .suggesting(&name.text, known)
            .at(name.span)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub queries: Vec<ScenarioQuery>,
    /// The session at the end of the script.
    pub session: Session,
}

#[derive(Clone, Debug)]
pub struct ScenarioQuery {
    pub query: Query,
    /// The tables and settings in effect where the query stands.
    pub session: Session,
    /// Its first word, to which an error with no better place points.
    pub head: Span,
}

impl Scenario {
    pub fn read(script: &str, files: &dyn Files) -> Result<Self> {
        let (scenario, error) = Self::read_what_parses(script, files);
        error.map_or(Ok(scenario), Err)
    }

    /// Skips broken statements, so that the page can show the other tables. Also gives the first error.
    pub fn read_what_parses(script: &str, files: &dyn Files) -> (Self, Option<Diagnostic>) {
        let source = Source::new(script);
        let (statements, unreadable) = source.statements();
        let (mut scenario, mut first_error) = (Self::default(), None);
        for mut statement in statements {
            if let Err(error) = scenario.execute(&mut statement, files) {
                first_error.get_or_insert(error.at(statement.head));
            }
        }
        (scenario, first_error.or(unreadable))
    }

    fn execute(&mut self, statement: &mut Statement, files: &dyn Files) -> Result<()> {
        if let Some((key, value)) = statement.assignment() {
            let (key, value) = (key?, statement.source.text_at(value));
            return self.session.settings.set(&key.text, value).map_err(|error| error.at(key.span.to(statement.span)));
        }
        if statement.takes(&[Keyword::CREATE, Keyword::TABLE]) {
            self.create_table(statement, files)?;
        } else if statement.takes(&[Keyword::ANALYZE, Keyword::TABLE]) {
            self.analyze_table(statement)?;
        } else if statement.takes(&[Keyword::CREATE]) {
            self.create_view(statement)?;
        } else {
            expect_query(statement)?;
            self.queries.push(ScenarioQuery {
                query: statement.query()?,
                session: self.session.clone(),
                head: statement.head,
            });
        }
        statement.finish()
    }

    fn create_table(&mut self, statement: &mut Statement, files: &dyn Files) -> Result<()> {
        let if_missing = statement.takes(&[Keyword::IF, Keyword::NOT, Keyword::EXISTS]);
        let table = create_table::read(statement, files)?;
        if self.session.table(&table.name).is_none() {
            self.session.tables.push(Rc::new(table));
        } else if !if_missing {
            return Err(already_exists("TABLE_OR_VIEW_ALREADY_EXISTS", &table.name, table.span));
        }
        Ok(())
    }

    fn analyze_table(&mut self, statement: &mut Statement) -> Result<()> {
        let name = statement.table_name()?;
        statement.parse(|parser| parser.expect_keywords(&[Keyword::COMPUTE, Keyword::STATISTICS]))?;
        // Row counts and column statistics matter only to the cost-based optimizer, which is off.
        while statement.parser.next_token() != Token::EOF {}
        let position = self.session.tables.iter().position(|table| name.is(&table.name));
        let position = position.ok_or_else(|| self.session.unknown_table(&name))?;
        Rc::make_mut(&mut self.session.tables[position]).analyzed = true;
        Ok(())
    }

    fn create_view(&mut self, statement: &mut Statement) -> Result<()> {
        let replaces = statement.takes(&[Keyword::OR, Keyword::REPLACE]);
        let _temporary = statement.takes(&[Keyword::TEMP]) || statement.takes(&[Keyword::TEMPORARY]);
        if !statement.takes(&[Keyword::VIEW]) {
            let words = statement.head.to(statement.next_span());
            return Err(Diagnostic::not_modelled(format!("`{}`", statement.source.text_at(words))).at(words));
        }
        let name = statement.table_name()?;
        let columns = if statement.parser.peek_token() == Token::LParen { statement.names()? } else { vec![] };
        statement.parse(|parser| parser.expect_keyword(Keyword::AS))?;
        let view = Rc::new(NamedQuery { columns, query: statement.query()?, name });
        match self.session.views.iter_mut().find(|other| other.name.is(&view.name.text)) {
            None => self.session.views.push(view),
            Some(old) if replaces => *old = view,
            Some(_) => {
                return Err(already_exists("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", &view.name.text, view.name.span));
            }
        }
        Ok(())
    }
}

fn already_exists(class: &str, name: &str, span: Span) -> Diagnostic {
    Diagnostic::spark(class, format!("`{name}` is already declared.")).at(span)
}

/// Takes a leading `EXPLAIN`, and refuses the statements that are not queries.
fn expect_query(statement: &mut Statement) -> Result<()> {
    use Keyword::*;
    const UNMODELLED: &[Keyword] = &[
        ALTER, CACHE, DELETE, DESC, DESCRIBE, DROP, FROM, INSERT, MERGE, MSCK, REFRESH, REPLACE, RESET, SET, SHOW,
        TABLE, TRUNCATE, UNCACHE, UPDATE, USE,
    ];
    if statement.takes(&[EXPLAIN]) {
        let is_mode = |word: &str| ["EXTENDED", "FORMATTED", "COST"].iter().any(|mode| mode.eq_ignore_ascii_case(word));
        if is_mode(statement.source.text_at(statement.next_span())) {
            statement.parser.advance_token();
        }
    }
    let (span, word) = (statement.next_span(), statement.source.text_at(statement.next_span()));
    match statement.parser.peek_token().token {
        Token::LParen => Ok(()),
        Token::Word(first) if matches!(first.keyword, SELECT | WITH | VALUES) => Ok(()),
        Token::Word(first) if UNMODELLED.contains(&first.keyword) => {
            Err(Diagnostic::not_modelled(format!("this {} statement", word.to_uppercase())).at(span))
        }
        _ => Err(Diagnostic::syntax(format!("Expected SELECT, WITH, CREATE or SET, found `{word}`."))
            .suggesting(word, ["SELECT", "WITH", "CREATE", "SET", "ANALYZE"])
            .at(span)),
    }
}
