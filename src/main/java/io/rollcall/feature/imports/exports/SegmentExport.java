package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.Cells;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Segment and RudderStack: their messages as they were sent, or a table of their warehouse.
 *
 * @param tableOf the type of all rows, where a table has no column for it; otherwise empty
 */
record SegmentExport(Roles roles, List<List<Integer>> amounts, int type, String tableOf, int previousId)
        implements Export {
    private static final Set<String> ABOUT_A_PERSON = Set.of("identify", "group", "alias");
    private static final Set<String> NAMED_BY_TYPE = Set.of("page", "screen");

    static Optional<Export> of(ExportFields fields, @Nullable String amountFrom) {
        int type = fields.find("type");
        boolean messages = fields.shows(type, cell -> cell.equals("track") || ABOUT_A_PERSON.contains(cell))
                || (fields.hasAny("message_id", "anonymous_id") && fields.shows(type, NAMED_BY_TYPE::contains));
        boolean warehouse = (fields.hasAny("event_text") && fields.hasAny("event"))
                || (fields.hasAny("received_at") && fields.hasAny("original_timestamp", "uuid_ts"));
        if (!fields.hasAny("user_id", "anonymous_id") || !(warehouse || (messages && isMessage(fields, type)))) {
            return Optional.empty();
        }
        // In a warehouse, event is a slug such as order_completed.
        Roles roles = new Roles(
                fields.find("user_id"),
                fields.find("anonymous_id"),
                fields.find("event_text", "event"),
                messages ? fields.find("message_id") : fields.find("message_id", "id"),
                fields.property("currency"));
        List<List<Integer>> amounts = amountFrom == null
                ? List.of(List.of(fields.property("revenue")), List.of(fields.property("total")))
                : List.of(List.of(fields.find(amountFrom, amountFrom.substring(amountFrom.indexOf('.') + 1))));
        return Optional.of(new SegmentExport(
                roles,
                ExportFields.existing(amounts),
                messages ? type : NO_COLUMN,
                messages ? "" : tableOf(fields),
                fields.find("previous_id")));
    }

    @Override
    public boolean hasOwnAmounts() {
        return true;
    }

    @Override
    public boolean isUtc() {
        return true;
    }

    @Override
    public boolean isActivity(Cells row) {
        return !ABOUT_A_PERSON.contains(typeOf(row)) && row.isEmpty(previousId);
    }

    @Override
    public boolean isRefund(Cells row) {
        return row.text(roles.event()).replace('_', ' ').equalsIgnoreCase("Order Refunded");
    }

    @Override
    public @Nullable String eventName(Cells row) {
        String call = typeOf(row);
        return NAMED_BY_TYPE.contains(call) ? call : null;
    }

    @Override
    public @Nullable Ids ids(Cells row) {
        return row.isEmpty(previousId) ? null : new Ids(row.text(roles.user()), row.text(previousId));
    }

    private String typeOf(Cells row) {
        return type == NO_COLUMN ? tableOf : row.text(type);
    }

    /** A whole table of a warehouse shows by its columns what it holds. A screen has a name, but so may a person. */
    private static String tableOf(ExportFields fields) {
        if (fields.hasAny("event", "event_text") || !fields.hasAny("id")) {
            return "";
        }
        if (fields.hasAny("path", "url")) {
            return "page";
        }
        return fields.hasAny("name") && !fields.hasAny("email", "group_id") ? "screen" : "identify";
    }

    /** Any log may have a type such as "group" or "track". */
    private static boolean isMessage(ExportFields fields, int type) {
        return fields.shows(type, "identify"::equals)
                || fields.hasAny("message_id", "anonymous_id", "previous_id")
                || (fields.hasAny("timestamp") && fields.hasAny("event"))
                || fields.hasAnyStartingWith("traits.");
    }
}
