package io.rollcall.feature.imports.exports;

import io.rollcall.platform.files.table.Cells;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Amplitude. Its price times its quantity overrides its revenue, and a quantity that is left out is 1. */
record AmplitudeExport(Roles roles, List<List<Integer>> amounts) implements Export {
    private static final Set<String> ABOUT_A_PERSON = Set.of("$identify", "$groupidentify");

    static Optional<Export> of(ExportFields fields) {
        if (!fields.hasAny("amplitude_id")) {
            return Optional.empty();
        }
        Roles roles = new Roles(
                fields.find("user_id"),
                fields.find("device_id", "amplitude_id"),
                fields.find("event_type"),
                fields.find("$insert_id", "insert_id", "uuid"),
                special(fields, "currency"));
        int price = special(fields, "price");
        return Optional.of(new AmplitudeExport(
                roles,
                ExportFields.existing(List.of(
                        List.of(price, special(fields, "quantity")),
                        List.of(price),
                        List.of(special(fields, "revenue"))))));
    }

    @Override
    public boolean isUtc() {
        return true;
    }

    @Override
    public boolean isActivity(Cells row) {
        return !ABOUT_A_PERSON.contains(row.text(roles.event()));
    }

    /** With no $, a property such as the price of a product that was only viewed is the sender's own. */
    private static int special(ExportFields fields, String name) {
        return fields.find("event_properties.$" + name, "$" + name, name);
    }
}
