package dev.landfall.service;

import java.util.Map;

/** Takes rows' keys and values out of messages, for pages that anyone may read. Logs and Teams get them whole. */
final class RowData {
    /** What stands before the data and after it, in each message that has any. A message may be cut off within it. */
    private static final Map<String, String> FRAMES = Map.of(
            ", value '",
            "': ",
            "at key ",
            ": ",
            "have the key ",
            ", so one",
            "row with key ",
            " moved",
            "in its key (",
            "). ",
            "' holds '",
            "', which",
            "' is '",
            "', which");

    private RowData() {}

    static String hide(String message) {
        String text = message;
        for (Map.Entry<String, String> frame : FRAMES.entrySet()) {
            int start = text.indexOf(frame.getKey());
            if (start >= 0) {
                int from = start + frame.getKey().length();
                // The last such ending, since the data may hold one too. A remedy that names an option is not one.
                int limit = text.indexOf(". Accept it with ", from);
                int end = text.lastIndexOf(frame.getValue(), limit < 0 ? text.length() : limit);
                text = text.substring(0, from) + "(hidden)" + (end < from ? "" : text.substring(end));
            }
        }
        return text;
    }
}
