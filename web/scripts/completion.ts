// Spark's SQL dialect for CodeMirror, and completion of tables, columns, functions and hints.
import type { Completion, CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import { ifNotIn } from "@codemirror/autocomplete";
import { keywordCompletionSource, schemaCompletionSource, SQLDialect } from "@codemirror/lang-sql";

/** What the script declares and what whyjoin knows, as the page sends it. */
export interface Vocabulary {
  tables: { name: string; columns: [name: string, type: string][] }[];
  functions: string[];
  hints: string[];
  settings: string[];
}

export const spark = SQLDialect.define({
  keywords:
    "all analyze and anti as asc between buckets by case cast clustered comment compute create cross desc distinct " +
    "div else end exists false first from full group having if in inner into is join last lateral left like limit " +
    "natural not null nulls on options or order outer replace right select semi set sorted statistics table " +
    "tblproperties temporary then true using values view when where with",
  types: "array bigint binary boolean date decimal double float int map smallint string struct timestamp tinyint varchar",
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: "`",
  caseInsensitiveIdentifiers: true,
});

const WORD = /\w*/;

function offer(context: CompletionContext, options: Completion[], word: RegExp = WORD): CompletionResult | null {
  const typed = context.matchBefore(word);
  return typed && { from: typed.from, options };
}

/** A hint's arguments are aliases, or the names of tables that have none. */
function relationNames(script: string): string[] {
  const relations = script.matchAll(
    /\b(?:from|join)\s+(\w+)(?:\s+(?:as\s+)?(?!(?:on|using|join|inner|left|right|full|cross|natural|where|group|order|limit)\b)(\w+))?/gi,
  );
  return [...new Set(Array.from(relations, (match) => match[2] ?? match[1] ?? ""))];
}

function hints(vocabulary: Vocabulary): CompletionSource {
  return (context) => {
    const inHint = context.matchBefore(/\/\*\+[^*]*/);
    if (!inHint) return null;
    if (/\([^)]*$/.test(inHint.text)) {
      return offer(context, relationNames(context.state.doc.toString()).map((label) => ({ label, type: "type" })));
    }
    return offer(context, vocabulary.hints.map((label) => ({ label, type: "keyword", detail: "hint" })));
  };
}

function names(vocabulary: Vocabulary): CompletionSource {
  const columns = vocabulary.tables.flatMap((table) =>
    table.columns.map(([label]): Completion => ({ label, type: "property", detail: table.name, boost: 1 })),
  );
  const functions = vocabulary.functions.map((label): Completion => ({ label, type: "function", boost: -1 }));
  return (context) => {
    if (context.matchBefore(/\bset\s+[\w.]*/i)) {
      return offer(context, vocabulary.settings.map((label) => ({ label, type: "variable" })), /[\w.]*/);
    }
    const isQualified = context.matchBefore(/\.\w*/) !== null;
    const isStarted = context.explicit || context.matchBefore(/\b[a-z_]\w*/i) !== null;
    return isStarted && !isQualified ? offer(context, [...columns, ...functions]) : null;
  };
}

export function completionSources(vocabulary: Vocabulary): CompletionSource[] {
  const schema = Object.fromEntries(
    vocabulary.tables.map((table) => [
      table.name,
      table.columns.map(([label, detail]): Completion => ({ label, detail, type: "property" })),
    ]),
  );
  const inCode = [names(vocabulary), schemaCompletionSource({ dialect: spark, schema }), keywordCompletionSource(spark, true)];
  return [hints(vocabulary), ...inCode.map((source) => ifNotIn(["String", "LineComment", "BlockComment"], source))];
}
