package dev.landfall.source;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A text in which each {@code {column}} stands for a value of the parent's row. */
public final class PathTemplate {

    private static final Pattern PLACEHOLDER = Pattern.compile("(?U)\\{([\\w -]+)}");

    private PathTemplate() {}

    /** Each once, in the order of their first use. */
    public static List<String> columnsIn(Stream<String> texts) {
        return texts.flatMap(text -> PLACEHOLDER.matcher(text).results())
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    public static String fill(String text, UnaryOperator<String> valueOf) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf.apply(found.group(1))));
    }

    /** The column of the child that holds a value of its parent. */
    public static String childColumn(String parent, String column) {
        return parent.substring(parent.lastIndexOf('.') + 1).replace('-', '_') + "_" + column;
    }
}
