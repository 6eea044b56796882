package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.Cells;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Segment and RudderStack: their messages as they were sent, or a table of their warehouse. */
record SegmentExport(Roles roles, List<List<Integer>> amounts, int type, int previousId) implements Export {
    private static final Set<String> ABOUT_A_PERSON = Set.of("identify", "group", "alias");
    private static final Set<String> NAMED_BY_TYPE = Set.of("page", "screen");

    static Optional<Export> of(ExportFields fields, @Nullable String amountFrom) {
        int type = fields.find("type");
        boolean messages = fields.shows(type, cell -> cell.equals("track") || ABOUT_A_PERSON.contains(cell))
                || (fields.hasAny("message_id", "anonymous_id") && fields.shows(type, NAMED_BY_TYPE::contains));
        boolean warehouse = (fields.hasAny("event_text") && fields.hasAny("event"))
                || (fields.hasAny("received_at") && fields.hasAny("original_timestamp", "uuid_ts"));
        if (!fields.hasAny("user_id", "anonymous_id") || !(warehouse || (messages && isMessage(fields)))) {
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
                roles, ExportFields.existing(amounts), messages ? type : NO_COLUMN, fields.find("previous_id")));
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
        return !ABOUT_A_PERSON.contains(row.text(type)) && row.isEmpty(previousId);
    }

    @Override
    public boolean isRefund(Cells row) {
        return row.text(roles.event()).replace('_', ' ').equalsIgnoreCase("Order Refunded");
    }

    @Override
    public @Nullable String eventName(Cells row) {
        String call = row.text(type);
        return NAMED_BY_TYPE.contains(call) ? call : null;
    }

    @Override
    public @Nullable Ids ids(Cells row) {
        return row.isEmpty(previousId) ? null : new Ids(row.text(roles.user()), row.text(previousId));
    }

    /** Any log may have a type such as "group" or "track". */
    private static boolean isMessage(ExportFields fields) {
        return fields.hasAny("message_id", "anonymous_id", "previous_id")
                || (fields.hasAny("timestamp") && fields.hasAny("event"))
                || fields.hasAnyStartingWith("traits.");
    }
}
