package io.rollcall.feature.imports.columns;

import static java.util.stream.Collectors.joining;

import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Charsets;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which columns of a table hold what: those that the request names, or else those that their names or cells show. */
public final class Columns {
    public static final int NONE = -1;

    private static final Predicate<String> POSITION =
            Pattern.compile("[1-9][0-9]{0,3}").asMatchPredicate();
    private static final int OFFERS_SPELLED_OUT = 6;

    private final InputTable table;
    private final List<String> names;
    private final UserColumn users;
    private final List<String> problems = new ArrayList<>();
    private final List<Ask> asks = new ArrayList<>();
    private final Set<Integer> taken = new HashSet<>();
    private final Map<String, Integer> tags = new LinkedHashMap<>();
    private final int user;
    private final TimeColumns time;
    private final int event;
    private final boolean ownTags;

    /** Refuses, with a preview of the file, unless every column that is needed is found. */
    public Columns(InputTable table, AskedColumns asked, Charset charset, NoUser noUser, ImportWarnings warnings) {
        this.table = table;
        this.names = table.columns();
        this.users = new UserColumn(table, noUser);
        int namedUser = asked.user() == null ? users.likeliest() : named("user", asked.user());
        int first = asked.time() == null ? TimeColumns.usual(table, namedUser) : named("time", asked.time());
        time = first == NONE
                ? new TimeColumns(List.of(NONE), false, false)
                : TimeColumns.beginningAt(table, first, warnings);
        event = asked.oneEventName() ? NONE : event(asked.event());
        taken.addAll(time.parts());
        taken.add(event);
        user = asked.user() == null ? usualUser(warnings) : namedUser;
        ownTags = asked.tags().isEmpty();
        asked.tags().stream().filter(tag -> !meansNone(tag)).forEach(this::addTag);
        if (first == NONE && asked.time() == null) {
            ask(
                    "time",
                    all(),
                    "no column is clearly the time's; name it with time=NAME, or time=NUMBER counted from 1");
        }
        if (user != NONE && user == first) {
            ask("user", all(), "user and time are both column %d; name two different ones".formatted(user + 1));
        }
        if (!problems.isEmpty()) {
            throw refusal(charset);
        }
    }

    public int user() {
        return user;
    }

    public TimeColumns time() {
        return time;
    }

    public int event() {
        return event;
    }

    /** Each tag's name and column. */
    public Map<String, Integer> tags() {
        return tags;
    }

    /** Whether the tags that a record names itself are read. */
    public boolean ownTags() {
        return ownTags;
    }

    public Preview preview() {
        return Preview.of(
                table,
                user,
                time.first(),
                event,
                tags.values(),
                table.indexes().mapToObj(this::role).toList());
    }

    /** The other columns that could be the user's, likeliest first. */
    public List<String> otherUsers() {
        Set<Integer> closed = new HashSet<>(taken);
        closed.add(user);
        return references(users.offers(closed));
    }

    /** A column with a user's usual name that has ids in the first rows that the chosen one leaves without. */
    public Optional<String> standIn() {
        return users.standIn(user).map(table::reference);
    }

    private int usualUser(ImportWarnings warnings) {
        List<Integer> claimants = users.claimants(taken, warnings);
        if (claimants.size() == 1) {
            return claimants.get(0);
        }
        List<Integer> offers = claimants.isEmpty() ? users.offers(taken) : claimants;
        String examples = offers.stream()
                .limit(OFFERS_SPELLED_OUT)
                .map(i -> "user=%s (such as %s)".formatted(shown(table.reference(i)), Refusal.quote(users.example(i))))
                .collect(joining(", "));
        ask(
                "user",
                references(offers),
                "no column is clearly the user's; name it with user=NAME, or user=NUMBER counted from 1"
                        + (offers.isEmpty() ? "" : ": " + examples));
        return NONE;
    }

    private int event(@Nullable String asked) {
        if (asked == null) {
            return ColumnNames.find(names, ColumnNames.EVENT).findFirst().orElse(NONE);
        }
        return meansNone(asked) ? NONE : named("event", asked);
    }

    private boolean meansNone(String asked) {
        return asked.equalsIgnoreCase(AskedColumns.NO_COLUMN) && indexOf(asked) == NONE;
    }

    private String role(int column) {
        if (column == user) {
            return "user";
        }
        if (time.parts().contains(column)) {
            return column == time.first() ? "time" : "timePart";
        }
        if (column == event) {
            return "event";
        }
        return tags.containsValue(column) || (ownTags && table.records().isTag(names.get(column))) ? "tag" : "";
    }

    private int named(String parameter, String column) {
        int index = indexOf(column);
        if (index == NONE) {
            ask(parameter, all(), "%s=%s is not a column's name or number".formatted(parameter, Refusal.quote(column)));
        }
        return index;
    }

    /** A tag is named as the request spells its column, so that the header's letter case does not matter. */
    private void addTag(String tag) {
        int colon = indexOf(tag) == NONE ? tag.indexOf(':') : -1;
        int column = named("tag", tag.substring(colon + 1));
        if (column != NONE) {
            String name = colon >= 0 ? tag.substring(0, colon) : POSITION.test(tag) ? names.get(column) : tag;
            tags.put(name.startsWith("tags.") ? name.substring("tags.".length()) : name, column);
        }
    }

    private int indexOf(String column) {
        if (names.contains(column)) {
            return names.indexOf(column);
        }
        if (POSITION.test(column) && Integer.parseInt(column) <= names.size()) {
            return Integer.parseInt(column) - 1;
        }
        String plain = ColumnNames.plain(column);
        return plain.isEmpty()
                ? NONE
                : ColumnNames.find(names, List.of(plain)).findFirst().orElse(NONE);
    }

    private void ask(String parameter, List<String> choices, String problem) {
        asks.add(new Ask(parameter, choices));
        problems.add(problem);
    }

    private BadInput refusal(Charset charset) {
        if (names.stream().anyMatch(Cells::isNotText)) {
            return Charsets.refusal("the header", charset).with(preview().fields());
        }
        if (!table.named() && table.sample().size() == 1) {
            problems.add("the file is one line; " + InputTable.JOINED_LINES);
        }
        String detail = "%s. The columns are %s".formatted(String.join(". Also, ", problems), Ask.listed(names));
        return new BadInput(detail, Map.of(Ask.MEMBER, asks)).with(preview().fields());
    }

    private List<String> all() {
        return table.indexes().mapToObj(table::reference).toList();
    }

    private List<String> references(List<Integer> columns) {
        return columns.stream().map(table::reference).toList();
    }

    /** Without the quotes, as a URL has it. */
    private static String shown(String name) {
        String quoted = Refusal.quote(name);
        return quoted.substring(1, quoted.length() - 1);
    }
}
