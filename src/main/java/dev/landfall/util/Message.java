package dev.landfall.util;

import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Text that may quote the keys and values of rows.
 *
 * @param full for logs, Teams and the command line
 * @param withoutValues for pages that anyone may read
 */
public record Message(String full, String withoutValues) {
    public static final String HIDDEN = "(hidden)";

    /** Text that quotes no row. */
    public static Message of(String text) {
        return new Message(text, text);
    }

    /** A key or a value of a row. */
    public static Message value(String value) {
        return new Message(value, HIDDEN);
    }

    /** As {@link String#format}. A part that is a message keeps its two forms; any other shows in both. */
    public static Message format(String template, Object... parts) {
        return new Message(
                template.formatted(render(parts, Message::full)),
                template.formatted(render(parts, Message::withoutValues)));
    }

    private static Object[] render(Object[] parts, Function<Message, String> form) {
        return Stream.of(parts)
                .map(part -> part instanceof Message message ? form.apply(message) : part)
                .toArray();
    }

    /** Another program's reason for a failure, as a sentence. It may quote any value of a row. */
    public static Message reason(String text, boolean showsValues) {
        return showsValues
                ? value(text.replaceFirst("(?<![.?!])$", "."))
                : of("the reason is not shown, since the route drops or hashes columns.");
    }
}
