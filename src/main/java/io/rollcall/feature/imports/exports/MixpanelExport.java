package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.Cells;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Mixpanel. It counts by distinct_id, which is the device's id until someone logs in. */
record MixpanelExport(Roles roles, int userId, int anonId, int alias) implements Export {
    private static final String DEVICE = "$device:";
    private static final Set<String> ABOUT_A_PERSON = Set.of("$identify", "$create_alias", "$merge");

    static Optional<Export> of(ExportFields fields) {
        boolean flattened = fields.hasAny("time")
                && (fields.hasAny("$insert_id", "$device_id", "$user_id") || fields.hasAnyStartingWith("mpprocessing"));
        boolean nested = fields.hasAny("properties.distinct_id") && fields.hasAny("properties.time");
        if (!nested && !(flattened && fields.hasAny("distinct_id"))) {
            return Optional.empty();
        }
        Roles roles = new Roles(
                fields.property("distinct_id"),
                fields.property("$device_id"),
                fields.find("event", "event_name"),
                fields.property("$insert_id"),
                NO_COLUMN);
        int anonId =
                fields.find("properties.$anon_id", "properties.$anon_distinct_id", "$anon_id", "$anon_distinct_id");
        return Optional.of(new MixpanelExport(roles, fields.property("$user_id"), anonId, fields.property("alias")));
    }

    /** Projects from before 2023 do. */
    @Override
    public boolean mayShiftEpochs() {
        return true;
    }

    @Override
    public boolean isActivity(Cells row) {
        return !ABOUT_A_PERSON.contains(row.text(roles.event()));
    }

    @Override
    public @Nullable Ids ids(Cells row) {
        String id = row.text(roles.user());
        String event = row.text(roles.event());
        if (event.equals("$identify") && !row.isEmpty(anonId)) {
            return new Ids(id, withoutPrefix(row.text(anonId)));
        }
        if (event.equals("$create_alias")) {
            return new Ids(row.text(alias), withoutPrefix(id));
        }
        if (id.startsWith(DEVICE)) {
            return new Ids(row.text(userId), withoutPrefix(id));
        }
        return row.isEmpty(userId) && id.equals(row.text(roles.anonymous())) ? new Ids("", id) : null;
    }

    private static String withoutPrefix(String id) {
        return id.startsWith(DEVICE) ? id.substring(DEVICE.length()) : id;
    }
}
