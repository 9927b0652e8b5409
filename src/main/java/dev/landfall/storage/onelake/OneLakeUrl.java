package dev.landfall.storage.onelake;

import dev.landfall.util.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder in OneLake, which is usually a landing zone. {@code origin} is its scheme, host and port, and a workspace's name is escaped. */
public record OneLakeUrl(String origin, String workspace, String item, String folder) {
    private static final Pattern FILES =
            Pattern.compile("(https://[\\w.-]+(?::\\d{1,5})?)/([\\w.-]+)/([\\w.-]+)/(Files(?:/[\\w-][\\w .-]*)*)/?");
    private static final Pattern SHAPE =
            Pattern.compile("(https://[\\w.-]+(?::\\d{1,5})?)/([^/]+)/([^/]+)/Files/LandingZone/?");
    private static final Pattern TABLES =
            Pattern.compile("(https://[\\w.-]+(?::\\d{1,5})?)/((?:[\\w .~-]|%\\p{XDigit}{2})+)/([\\w.-]+)/Tables/?");
    public static final String LAKEHOUSE_SUFFIX = ".Lakehouse";
    public static final String GUID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    /** Whether the text is meant as a URL at all, and not as a folder. */
    public static boolean isUrl(String text) {
        return text.matches("(?s)\\s*\\w{2,}://.*");
    }

    /** Throws {@link IllegalArgumentException} with the remedy. The text is not quoted, since it may hold a signature. */
    public static OneLakeUrl parse(String text) {
        Matcher parts = SHAPE.matcher(text.strip());
        if (!parts.matches() || parts.group(1).contains(".blob.")) {
            throw new IllegalArgumentException(
                    "is not a landing zone URL. Copy it from the mirrored database's home page: "
                            + "https://onelake.dfs.fabric.microsoft.com/WORKSPACE_ID/ITEM_ID/Files/LandingZone");
        }
        if (!parts.group(2).matches(GUID) || !parts.group(3).matches(GUID)) {
            throw new IllegalArgumentException("has names where it needs the IDs of the workspace and the item. "
                    + "Copy the landing zone URL from the mirrored database's home page.");
        }
        return new OneLakeUrl(parts.group(1), parts.group(2), parts.group(3), "Files/LandingZone");
    }

    /** A folder among a Lakehouse's Files. Throws likewise. */
    public static OneLakeUrl parseFiles(String text) {
        Matcher parts = FILES.matcher(text.strip());
        if (!parts.matches() || !parts.group(2).matches(GUID) || !parts.group(3).matches(GUID)) {
            throw new IllegalArgumentException(
                    "is not a Lakehouse's Files. Write https://onelake.dfs.fabric.microsoft.com/WORKSPACE_ID/LAKEHOUSE_ID/Files/FOLDER");
        }
        return new OneLakeUrl(parts.group(1), parts.group(2), parts.group(3), parts.group(4));
    }

    /** Whether the text is meant as a Lakehouse's Tables. */
    public static boolean endsInTables(String text) {
        return isUrl(text) && text.strip().matches("(?s).*/Tables/?");
    }

    /** A Lakehouse's Tables, by names or by ids. Throws likewise. */
    public static OneLakeUrl parseTables(String text) {
        Matcher parts = TABLES.matcher(text.strip());
        if (!parts.matches() || parts.group(1).contains(".blob.")) {
            throw new IllegalArgumentException(
                    "is not a Lakehouse's Tables. Write https://onelake.dfs.fabric.microsoft.com/WORKSPACE/NAME.Lakehouse/Tables");
        }
        String workspace = parts.group(2).replace(" ", "%20");
        String item = parts.group(3);
        if (workspace.matches(GUID) ? !item.matches(GUID) : !Names.fold(item).endsWith(Names.fold(LAKEHOUSE_SUFFIX))) {
            throw new IllegalArgumentException("needs two names, as in WORKSPACE/NAME.Lakehouse, or two ids.");
        }
        return new OneLakeUrl(parts.group(1), workspace, item, "Tables");
    }

    public boolean isLakehouseTables() {
        return folder.equals("Tables");
    }

    /** Another folder of the same item. */
    public OneLakeUrl withFolder(String other) {
        return new OneLakeUrl(origin, workspace, item, other);
    }

    /** A path in the landing zone as a path in the workspace. */
    String inWorkspace(String path) {
        return item + "/" + folder + (path.isEmpty() ? "" : "/" + path);
    }

    @Override
    public String toString() {
        return origin + "/" + workspace + "/" + inWorkspace("");
    }
}
