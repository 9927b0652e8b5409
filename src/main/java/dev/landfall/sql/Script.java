package dev.landfall.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.source.jdbc.dialect.SqlLexer;
import dev.landfall.util.Failure;
import dev.landfall.util.TextFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's SQL. */
public record Script(String name, String text) implements SqlText {
    private static final long LARGEST_FILE = 4 << 20;
    private static final Pattern PARAMETER = Pattern.compile("(?<![:\\w]):(last_success|run_id)\\b");
    private static final Pattern SEPARATOR = Pattern.compile("(?im)^\\h*(GO|/)\\h*$");
    private static final Pattern CONTROLS_TRANSACTION = Pattern.compile(
            "(?i)(?<![\\w.@#$])(?<!\\bON\\s{1,9})(COMMIT|ROLLBACK(?!\\s+TO\\b))(?![\\w.])|(?<=^|;)\\s*+ABORT\\b"
                    + "|(?<![\\w.@#$])BEGIN\\s+(DISTRIBUTED\\s+)?TRAN(SACTION)?\\b");

    private static final DateTimeFormatter TO_MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT);

    /** Outside a block, these are about the transaction too. */
    private static final Pattern FRAMES_TRANSACTION = Pattern.compile("(?i)(END|BEGIN|START)(\\s+(WORK|TRANSACTION))?");

    /** As editors save it: UTF-8, or UTF-16 with its mark. */
    public static Script read(Path file) {
        try {
            if (Files.size(file) > LARGEST_FILE) {
                throw new Failure("%s is larger than 4 MiB. Split the step.".formatted(file));
            }
            String text = TextFile.of(file, UTF_8).read();
            if (text.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            }
            return new Script(file.toFile().getName(), text);
        } catch (IOException e) {
            throw new Failure("Cannot read %s: %s. Check the step's file.".formatted(file, Failure.reason(e)), e);
        }
    }

    @Override
    public Script read() {
        return this;
    }

    /** Cut at lines of {@code GO} or {@code /} if there are any, and otherwise at semicolons. */
    public List<SqlCall> calls(Grammar grammar, LocalDateTime lastSuccess, String runId) {
        String code = new SqlLexer(text, grammar, this::place).code();
        boolean inBatches =
                grammar == Grammar.TRANSACT || SEPARATOR.matcher(code).find();
        Matcher cuts = (inBatches ? SEPARATOR : Pattern.compile(";")).matcher(code);
        List<SqlCall> calls = new ArrayList<>();
        for (int start = 0; start <= code.length(); ) {
            boolean found = cuts.find();
            int end = found ? cuts.start() : code.length();
            String own = code.substring(start, end);
            if (!own.isBlank()) {
                int first = start + own.length() - own.stripLeading().length();
                Matcher control = CONTROLS_TRANSACTION.matcher(own);
                boolean controls = control.find();
                if (controls || FRAMES_TRANSACTION.matcher(own.strip()).matches()) {
                    throw new Failure(place(controls ? start + control.end() - 1 : first)
                            + ": A step is one transaction already, which an error undoes. Take this statement out.");
                }
                calls.add(call(code, first, start + own.stripTrailing().length(), grammar, lastSuccess, runId));
            }
            start = found ? cuts.end() : end + 1;
        }
        if (calls.isEmpty()) {
            throw new Failure(name + " has no statement. Write one, or set enabled: false on the step.");
        }
        return calls;
    }

    /** For a curated table: its one statement, which has no parameters. */
    public String select(Grammar grammar) {
        String code = new SqlLexer(text, grammar, this::place).code();
        String statement = code.replaceFirst("[;\\s]+$", "");
        Matcher parameter = PARAMETER.matcher(code);
        if (statement.isBlank() || statement.contains(";")) {
            throw new Failure(name + " must be one SELECT. For several statements, use a sql-step.");
        } else if (parameter.find()) {
            throw new Failure("%s: %s is for a sql-step. A curated table selects all of its rows, so take it out."
                    .formatted(place(parameter.start()), parameter.group()));
        }
        return text.substring(0, statement.length());
    }

    private SqlCall call(String code, int from, int to, Grammar grammar, LocalDateTime lastSuccess, String runId) {
        StringBuilder sql = new StringBuilder();
        List<Object> values = new ArrayList<>();
        Matcher parameter = PARAMETER.matcher(code).useTransparentBounds(true);
        // With bound values a batch runs in a scope of its own, at whose end SQL Server drops its #temp tables.
        boolean inVariables = grammar == Grammar.TRANSACT
                && text.substring(from, to).contains("#")
                && parameter.region(from, to).find();
        if (inVariables) {
            sql.append(declarations(lastSuccess, runId));
        }
        for (int at = from; at < to; at++) {
            if (code.charAt(at) == ':' && parameter.region(at, to).lookingAt()) {
                if (inVariables) {
                    sql.append("@landfall_").append(parameter.group(1));
                } else {
                    values.add(parameter.group(1).equals("run_id") ? runId : lastSuccess);
                    sql.append('?');
                }
                at = parameter.end() - 1;
            } else {
                // The driver takes a single question mark for a parameter, and PostgreSQL has operators with one.
                sql.append(text.charAt(at)).append(code.charAt(at) == '?' && grammar == Grammar.POSTGRESQL ? "?" : "");
            }
        }
        return SqlCall.of(place(from), sql.toString(), values.toArray());
    }

    /** Both values are Landfall's own, and no user's text. */
    private static String declarations(LocalDateTime lastSuccess, String runId) {
        return "DECLARE @landfall_last_success datetime2(6) = '%s', @landfall_run_id nvarchar(100) = N'%s'; "
                .formatted(TO_MICROS.format(lastSuccess), runId);
    }

    private String place(int at) {
        return name + ", line " + text.substring(0, at + 1).lines().count();
    }
}
