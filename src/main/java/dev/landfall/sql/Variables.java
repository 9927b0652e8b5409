package dev.landfall.sql;

import static java.util.Objects.requireNonNull;

import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.source.jdbc.dialect.SqlLexer;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code landfall.variables}: what {@code ${name}} stands for in a route or a SQL file. */
public record Variables(Map<String, String> values) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^{}\\s]+)}");

    /** One number or one name. */
    private static final Pattern PLAIN = Pattern.compile("-?\\d+(\\.\\d+)?|\\w+(\\.\\w+)*");

    /** Some databases take a backslash for an escape, and others do not. */
    private static final Pattern NEVER_IN_SQL = Pattern.compile("[\\\\\\p{Cc}]");

    /** A warning for each name in the text that is no variable. */
    public List<String> warnings(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .map(reference -> reference.group(1))
                .filter(name -> !values.containsKey(name))
                .distinct()
                .map(name -> "${%s} stays as it is written, since landfall.variables does not declare it. %s"
                        .formatted(
                                name,
                                Names.nearest(name, values.keySet())
                                        .map("Did you mean ${%s}?"::formatted)
                                        .orElse("Declare it there to give it a value.")))
                .toList();
    }

    public String inText(String text) {
        return replace(text, reference -> requireNonNull(values.get(reference.group(1))));
    }

    /**
     * Inside single quotes a value's own quotes are doubled, and anywhere else it must be one number or name. Throws
     * {@link IllegalArgumentException} with the reason for a value that could change the statement's structure.
     */
    public String inSql(String sql) {
        List<String> readings = new ArrayList<>();
        return replace(sql, reference -> {
            if (readings.isEmpty()) {
                readings.addAll(readingsOf(sql));
            }
            String name = reference.group(1);
            String value = requireNonNull(values.get(name));
            int at = reference.start();
            boolean known = !readings.isEmpty();
            if (known && readings.stream().allMatch(code -> code.charAt(at) == ' ')) {
                return reference.group();
            } else if (NEVER_IN_SQL.matcher(value).find()) {
                throw new IllegalArgumentException(
                        "The value of ${%s} has a backslash or a control character, so it cannot go into SQL. Change the value."
                                .formatted(name));
            } else if (known && readings.stream().allMatch(code -> isInString(sql, code, at))) {
                return value.replace("'", "''");
            } else if (!PLAIN.matcher(value).matches() || (value.startsWith("-") && sql.startsWith("-", at - 1))) {
                throw new IllegalArgumentException(
                        "The value of ${%1$s} is more than one number or name, so it could change the SQL. Write '${%1$s}' in single quotes, outside any square brackets."
                                .formatted(name));
            }
            return value;
        });
    }

    private String replace(String text, Function<MatchResult, String> value) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(
                        values.containsKey(reference.group(1)) ? value.apply(reference) : reference.group()));
    }

    /** The code as each database sees it. A value may rely on its quotes only where they all agree. */
    private static List<String> readingsOf(String sql) {
        List<String> readings = new ArrayList<>();
        for (Grammar grammar : Grammar.values()) {
            try {
                readings.add(new SqlLexer(sql, grammar, at -> "").code());
            } catch (Failure unclosed) {
                // That database would refuse the statement.
            }
        }
        return readings;
    }

    /** The lexer masks strings and quoted names alike, so the marks at both ends tell which it is. */
    private static boolean isInString(String sql, String code, int at) {
        int start = at;
        int end = at;
        while (start > 0 && code.charAt(start - 1) == '\'') {
            start--;
        }
        while (end + 1 < code.length() && code.charAt(end + 1) == '\'') {
            end++;
        }
        return code.charAt(at) == '\'' && sql.charAt(start) == '\'' && sql.charAt(end) == '\'';
    }
}
