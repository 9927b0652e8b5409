package dev.landfall.util;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Matches names that users typed with names that exist. */
public final class Names {
    private static final int MOST_LISTED = 12;
    private static final int MOST_SLIPS = 3;

    private Names() {}

    /** The exact name if it exists, else the only one that differs in case alone. */
    public static Optional<String> match(String typed, Collection<String> known) {
        if (known.contains(typed)) {
            return Optional.of(typed);
        }
        List<String> alike = known.stream().filter(typed::equalsIgnoreCase).toList();
        return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
    }

    /** Like {@link #match}, but refuses a column that is not there. {@code option} is where it was typed. */
    public static String column(String typed, Collection<String> known, String option) {
        return match(typed, known)
                .orElseThrow(() -> new Failure("%s names column '%s', which the table does not have. %s"
                        .formatted(option, typed, suggestion(typed, known))));
    }

    /** One sentence that offers the nearest name or, if none is near, lists the names. */
    public static String suggestion(String typed, Collection<String> known) {
        if (known.isEmpty()) {
            return "There are none to choose from.";
        }
        List<String> several = List.of(typed.split(" *, *", -1));
        if (several.size() > 1 && match(several.get(0), known).isPresent()) {
            return "Write several names in brackets: [" + typed + "].";
        }
        Optional<String> nearest = nearest(typed, known);
        if (nearest.isPresent()) {
            return "Did you mean '" + nearest.get() + "'?";
        }
        String listed = known.stream().limit(MOST_LISTED).collect(joining(", "));
        return "Choose from: " + listed + (known.size() > MOST_LISTED ? ", ..." : ".");
    }

    /** The only name that starts as typed, or else the one that the fewest slips explain, if they are few. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        List<String> longer = known.stream()
                .filter(name -> typed.length() > 2 && fold(name).startsWith(fold(typed)))
                .toList();
        if (longer.size() == 1) {
            return Optional.of(longer.get(0));
        }
        return known.stream()
                .min(Comparator.comparingInt(name -> distance(typed, name)))
                .filter(name -> distance(typed, name)
                        <= Math.min(MOST_SLIPS, (Math.min(typed.length(), name.length()) + 2) / 3));
    }

    /** In which {@code *} and {@code ?} match, and nothing else is special. */
    public static Pattern glob(String glob) {
        return Pattern.compile(Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"), Pattern.DOTALL);
    }

    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static int distance(String typed, String name) {
        String left = fold(typed);
        String right = fold(name);
        int[] costs = IntStream.rangeClosed(0, right.length()).toArray();
        for (int i = 1; i <= left.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= right.length(); j++) {
                int replace = diagonal + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[right.length()];
    }
}
