package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.feature.imports.exports.Export;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which columns of a table hold what: those that the request names, or else those that their names or cells show. */
public final class Columns {
    private static final int OFFERS_SPELLED_OUT = 6;

    private final InputTable table;
    private final List<String> names;
    private final AskedColumns asked;
    private final Charset charset;
    private final ColumnFinder finder;
    private final Export export;
    private final UserColumn users;
    private final Set<Integer> taken = new HashSet<>();
    private final Map<String, Integer> tags = new LinkedHashMap<>();
    private final int likeliestUser;
    private final int user;
    private final int anonymous;
    private final TimeColumns time;
    private final int event;
    private final ValueColumns values;
    private final boolean namesAreVendors;

    /** Refuses, with a preview of the file, unless every column that is needed is found. */
    public Columns(InputTable table, AskedColumns asked, Charset charset, App app, ImportWarnings warnings) {
        this.table = table;
        this.names = table.columns();
        this.asked = asked;
        this.charset = charset;
        finder = new ColumnFinder(table);
        export = Export.of(table, app.settings().amountFrom());
        int visitor = finder.optional("anonymous", asked.anonymous(), this::usualAnonymous);
        users = new UserColumn(table, app.noUser(), asked.anonymous() != null || hasVisitors() ? visitor : NO_COLUMN);
        boolean vendorsUser = export.roles().user() != NO_COLUMN
                || (visitor != NO_COLUMN && visitor == export.roles().anonymous());
        likeliestUser = vendorsUser ? export.roles().user() : users.likeliest();
        int namedUser = asked.user() == null ? likeliestUser : finder.named("user", asked.user());
        int first = asked.time() == null ? TimeColumns.usual(table, namedUser) : finder.named("time", asked.time());
        time = first == NO_COLUMN
                ? new TimeColumns(List.of(NO_COLUMN), false, false)
                : TimeColumns.beginningAt(table, first, warnings);
        event = asked.oneEventName() ? NO_COLUMN : finder.optional("event", asked.event(), this::usualEvent);
        namesAreVendors =
                !asked.oneEventName() && (asked.event() == null || (event != NO_COLUMN && event == usualEvent()));
        taken.addAll(time.parts());
        taken.add(event);
        user = asked.user() != null || vendorsUser || users.areAllVisitors() ? namedUser : usualUser(warnings);
        anonymous = visitor == user ? NO_COLUMN : visitor;
        values = new ValueColumns(table, finder, asked, export, app.settings().keepEvents());
        asked.tags().stream().filter(tag -> !finder.meansNone(tag)).forEach(this::addTag);

        if (first == NO_COLUMN && asked.time() == null) {
            finder.ask(
                    "time",
                    finder.all(),
                    "no column is clearly the time's; name it with time=NAME, or time=NUMBER counted from 1");
        }
        if (user != NO_COLUMN && user == first) {
            finder.ask(
                    "user",
                    finder.all(),
                    "user and time are both column %d; name two different ones".formatted(user + 1));
        }
        if (finder.mustRefuseNow()) {
            requireAll();
        }
    }

    /** Refuses if a column that was asked for is missing. In JSON, that is certain only at the file's end. */
    public void requireAll() {
        if (finder.hasProblems()) {
            throw finder.refusal(charset).with(preview().fields());
        }
    }

    /** None if the rows have only anonymous ids. */
    public int user() {
        return user;
    }

    public int anonymous() {
        return anonymous;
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
        return asked.tags().isEmpty();
    }

    public ValueColumns values() {
        return values;
    }

    public Export export() {
        return export;
    }

    /** Whether the vendor's rules say who a row is about, which they do unless the request chose other columns. */
    public boolean idsAreVendors() {
        return user == export.roles().user()
                && (asked.anonymous() == null || (anonymous != NO_COLUMN && anonymous == usualAnonymous()));
    }

    /** Whether the vendor's rules say what an event is called. */
    public boolean namesAreVendors() {
        return namesAreVendors;
    }

    /** What to ask of the upload's next table, so that it is read as this one was. */
    public AskedColumns byName() {
        List<String> tagsByName = tags.size() == asked.tags().size()
                ? tags.entrySet().stream()
                        .map(tag -> tag.getKey() + ":" + table.reference(tag.getValue()))
                        .toList()
                : asked.tags();
        return new AskedColumns(
                user == NO_COLUMN ? asked.user() : table.reference(user),
                finder.byName(asked.anonymous(), anonymous),
                table.reference(time.first()),
                finder.byName(asked.event(), event),
                asked.oneEventName(),
                tagsByName,
                finder.byName(asked.id(), values.id()),
                asked.amount() == null || values.amountName() == null ? asked.amount() : values.amountName(),
                finder.byName(asked.currency(), values.currency()));
    }

    /** A column that would have been taken for the user's, if an earlier table of the upload had had it. */
    public Optional<String> betterUserThan(Columns earlier) {
        return likeliestUser == NO_COLUMN
                        || likeliestUser == user
                        || earlier.finder.indexOf(names.get(likeliestUser)) != NO_COLUMN
                ? Optional.empty()
                : Optional.of(table.reference(likeliestUser));
    }

    public Preview preview() {
        Preview.Chosen chosen = new Preview.Chosen(
                name(user),
                name(anonymous),
                name(time.first()),
                name(event),
                tags.values().stream().map(names::get).map(Preview::shortened).toList(),
                name(values.id()),
                values.amountName(),
                values.oneCurrency() != null ? values.oneCurrency() : name(values.currency()));
        return Preview.of(table, chosen, table.indexes().mapToObj(this::role).toList());
    }

    /** The other columns that could be the user's, likeliest first. */
    public List<String> otherUsers() {
        return references(users.offers(closed()));
    }

    /** The likeliest column that has ids in the first rows that the chosen one leaves without. */
    public Optional<String> standIn() {
        return users.standIn(user, closed()).map(table::reference);
    }

    /** Whether rows may be anonymous although no column is the user's. In JSON, a later row may yet name one. */
    private boolean hasVisitors() {
        return export.roles().anonymous() != NO_COLUMN || table.records().isSparse();
    }

    private int usualAnonymous() {
        return export.roles().anonymous() != NO_COLUMN
                ? export.roles().anonymous()
                : finder.usual(ColumnNames.ANONYMOUS);
    }

    private int usualEvent() {
        return export.roles().event() != NO_COLUMN ? export.roles().event() : finder.usual(ColumnNames.EVENT);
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
                .collect(Collectors.joining(", "));
        finder.ask(
                "user",
                references(offers),
                "no column is clearly the user's; name it with user=NAME, or user=NUMBER counted from 1"
                        + (offers.isEmpty() ? "" : ": " + examples));
        return NO_COLUMN;
    }

    private Set<Integer> closed() {
        Set<Integer> closed = new HashSet<>(taken);
        Collections.addAll(closed, user, values.id(), values.currency());
        values.amounts().forEach(closed::addAll);
        return closed;
    }

    private String role(int column) {
        if (column == user || column == anonymous) {
            return column == user ? "user" : "anonymous";
        }
        if (time.parts().contains(column)) {
            return column == time.first() ? "time" : "timePart";
        }
        if (column == event || column == values.id()) {
            return column == event ? "event" : "id";
        }
        if (column == values.currency()) {
            return "currency";
        }
        if (!values.amounts().isEmpty() && values.amounts().get(0).contains(column)) {
            return "amount";
        }
        return tags.containsValue(column) || (ownTags() && table.records().isTag(names.get(column))) ? "tag" : "";
    }

    /** A tag is named as the request spells its column, so that the header's letter case does not matter. */
    private void addTag(String tag) {
        int colon = finder.indexOf(tag) == NO_COLUMN ? tag.indexOf(':') : -1;
        int column = finder.named("tag", tag.substring(colon + 1));
        if (column != NO_COLUMN) {
            String name = colon >= 0 ? tag.substring(0, colon) : ColumnFinder.isPosition(tag) ? names.get(column) : tag;
            tags.put(name.startsWith("tags.") ? name.substring("tags.".length()) : name, column);
        }
    }

    private @Nullable String name(int column) {
        return column == NO_COLUMN ? null : Preview.shortened(names.get(column));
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
