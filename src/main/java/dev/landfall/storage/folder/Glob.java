package dev.landfall.storage.folder;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses files by name, whatever its case. Java's own globs need a name that the machine's locale can express. */
public final class Glob {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\*\\*/?|\\[!?[^]\\[\\\\&^]+]|.");

    /** Hidden files, Excel's lock files, Spark's markers, and the names that tools use until a file is whole. */
    private static final List<String> IGNORED_STARTS =
            List.of(".", "~$", "_SUCCESS", "_temporary", "_committed_", "_started_");

    private static final List<String> IGNORED_ENDS = List.of(".tmp", ".part", ".partial", ".filepart", ".crdownload");

    /** Parquet's summaries of a folder. */
    private static final List<String> IGNORED_NAMES = List.of("_metadata", "_common_metadata");

    private final String text;
    private final Pattern pattern;

    public Glob(String typed) {
        text = typed.replace('\\', '/').replaceFirst("^\\./", "");
        if (text.startsWith("/") || List.of(text.split("/", -1)).contains("..")) {
            throw new IllegalArgumentException("write a pattern below the connection's folder, such as **/*.csv");
        }
        StringBuilder regex = new StringBuilder();
        int braces = 0;
        for (Matcher tokens = TOKEN.matcher(text); tokens.find(); ) {
            String token = tokens.group();
            braces += token.equals("{") ? 1 : 0;
            regex.append(
                    switch (token) {
                        case "**/" -> "(?:.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "}" -> ")";
                        case "," -> braces > 0 ? "|" : ",";
                        default -> token.length() > 2 ? token.replace("[!", "[^") : Pattern.quote(token);
                    });
            braces -= token.equals("}") ? 1 : 0;
        }
        try {
            pattern =
                    Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("its braces or brackets do not pair up", e);
        }
    }

    public boolean matches(String name) {
        for (int start = 0, slash = 0; slash >= 0; start = slash + 1) {
            if (isIgnored(name, start)) {
                return false;
            }
            slash = name.indexOf('/', start);
        }
        for (String end : IGNORED_ENDS) {
            if (name.regionMatches(true, name.length() - end.length(), end, 0, end.length())) {
                return false;
            }
        }
        return pattern.matcher(name).matches() && !IGNORED_NAMES.contains(name.substring(name.lastIndexOf('/') + 1));
    }

    /** Whether the part of a name that begins here is one that is never landed, nor anything below it. */
    static boolean isIgnored(String name, int at) {
        for (String start : IGNORED_STARTS) {
            if (name.startsWith(start, at)) {
                return true;
            }
        }
        return false;
    }

    /** The folders that every match is in, each with a slash after it. Only they are listed, so here case counts. */
    public String folder() {
        String plain = text.replaceFirst("(?s)[*?\\[{].*", "");
        return plain.substring(0, plain.lastIndexOf('/') + 1);
    }

    /** Whether a file, or all that could match in a folder, is found under this name. */
    boolean reaches(String name, boolean isFolder) {
        return isFolder ? folder().isEmpty() && !isIgnored(name, 0) && text.startsWith("**") : matches(name);
    }

    /** Whether a match can lie below {@link #folder}. */
    public boolean recurses() {
        return text.contains("**") || text.indexOf('/', folder().length()) >= 0;
    }

    @Override
    public String toString() {
        return text;
    }
}
