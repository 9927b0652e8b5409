package dev.landfall.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.table.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's SQL file. Values are bound, and never become part of its text. */
public record Script(String name, String text) {
    private static final long LARGEST_FILE = 4 << 20;
    private static final Pattern PARAMETER = Pattern.compile("(?<![:\\w]):(last_success|run_id)\\b");
    private static final Pattern SEPARATOR = Pattern.compile("(?im)^\\h*(GO|/)\\h*$");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("(?<![\\w$])\\$([A-Za-z_]\\w*)?\\$");
    private static final Pattern ENDS_TRANSACTION = Pattern.compile(
            "(?i)(?<![\\w.@#$])(?<!\\bON\\s{1,9})(COMMIT|ROLLBACK(?!\\s+TO\\b))(?![\\w.])|(?<=^|;)\\s*+ABORT\\b");

    /** Outside a block, these are about the transaction too. */
    private static final Pattern FRAMES_TRANSACTION = Pattern.compile("(?i)(END|BEGIN|START)(\\s+(WORK|TRANSACTION))?");

    /** Stands for each character of a string or a quoted name. */
    private static final char QUOTED = '\'';

    /** As editors save it: UTF-8, or UTF-16 with its mark. */
    public static Script read(Path file) {
        try {
            if (Files.size(file) > LARGEST_FILE) {
                throw new Failure("%s is larger than 4 MiB. Split the step.".formatted(file));
            }
            byte[] bytes = Files.readAllBytes(file);
            boolean wide = bytes.length > 1 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
            String text = (wide ? StandardCharsets.UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            if (text.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            }
            return new Script(file.toFile().getName(), text.replaceFirst("^\uFEFF", ""));
        } catch (IOException e) {
            throw new Failure("Cannot read %s: %s. Check the step's file.".formatted(file, Failure.reason(e)), e);
        }
    }

    /** Cut at lines of {@code GO} or {@code /} if there are any, and otherwise at semicolons. */
    public List<SqlCall> calls(Grammar grammar, LocalDateTime lastSuccess, String runId) {
        String code = code(grammar);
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
                Matcher ending = ENDS_TRANSACTION.matcher(own);
                boolean ends = ending.find();
                if (ends || FRAMES_TRANSACTION.matcher(own.strip()).matches()) {
                    throw new Failure(place(ends ? start + ending.end() - 1 : first)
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

    private SqlCall call(String code, int from, int to, Grammar grammar, LocalDateTime lastSuccess, String runId) {
        StringBuilder sql = new StringBuilder();
        List<Object> values = new ArrayList<>();
        Matcher parameter = PARAMETER.matcher(code).useTransparentBounds(true);
        for (int at = from; at < to; at++) {
            if (code.charAt(at) == ':' && parameter.region(at, to).lookingAt()) {
                values.add(parameter.group(1).equals("run_id") ? runId : lastSuccess);
                sql.append('?');
                at = parameter.end() - 1;
            } else {
                // The driver takes a single question mark for a parameter, and PostgreSQL has operators with one.
                sql.append(text.charAt(at)).append(code.charAt(at) == '?' && grammar == Grammar.POSTGRESQL ? "?" : "");
            }
        }
        return SqlCall.of(place(from), sql.toString(), values.toArray());
    }

    private String place(int at) {
        return name + ", line " + text.substring(0, at + 1).lines().count();
    }

    /** The text with comments blanked and quoted parts masked, and everything in its place. */
    private String code(Grammar grammar) {
        char[] code = text.toCharArray();
        for (int at = 0; at < code.length; ) {
            int comment = commentEnd(at, grammar);
            int end = comment > at ? comment : quoteEnd(at, grammar);
            Arrays.fill(code, at, end, comment > at ? ' ' : QUOTED);
            at = Math.max(end, at + 1);
        }
        return new String(code);
    }

    private int commentEnd(int start, Grammar grammar) {
        int at = start;
        boolean dashes = text.startsWith("--", at)
                && (grammar != Grammar.MYSQL || at + 2 == text.length() || text.charAt(at + 2) <= ' ');
        if (dashes || (grammar == Grammar.MYSQL && text.charAt(at) == '#')) {
            while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                at++;
            }
            return at;
        }
        for (int depth = 0; depth > 0 || (at == start && text.startsWith("/*", at)); ) {
            if (at >= text.length()) {
                throw new Failure(place(start) + ": This comment is never closed. Close it.");
            }
            int step = text.startsWith("*/", at)
                    ? -1
                    : text.startsWith("/*", at) && (depth == 0 || grammar.nestsComments()) ? 1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        }
        return at;
    }

    private int quoteEnd(int start, Grammar grammar) {
        char first = text.charAt(start);
        String closing = switch (first) {
            case '\'', '"' -> String.valueOf(first);
            case '`' -> grammar == Grammar.MYSQL ? "`" : "";
            case '[' -> grammar == Grammar.TRANSACT ? "]" : "";
            case '$' -> grammar == Grammar.POSTGRESQL || grammar == Grammar.STANDARD ? dollarTag(start) : "";
            default -> "";
        };
        if (closing.isEmpty()) {
            return start;
        }
        boolean escapes = grammar == Grammar.MYSQL
                ? first != '`'
                : first == '\''
                        && grammar != Grammar.TRANSACT
                        && text.substring(Math.max(0, start - 2), start).matches("(?s)\\W?[eE]");
        for (int at = start + closing.length(); at < text.length(); at++) {
            if ((escapes && text.charAt(at) == '\\') || (first != '$' && text.startsWith(closing + closing, at))) {
                at++;
            } else if (text.startsWith(closing, at)) {
                return at + closing.length();
            }
        }
        throw new Failure(place(start) + ": This quote is never closed. Close it.");
    }

    private String dollarTag(int at) {
        Matcher tag = DOLLAR_QUOTE.matcher(text).useTransparentBounds(true).region(at, text.length());
        return tag.lookingAt() ? tag.group() : "";
    }
}
