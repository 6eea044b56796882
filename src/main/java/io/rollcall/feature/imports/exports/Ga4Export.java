package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import java.util.Optional;

/** Google Analytics 4, from BigQuery. Every row has a visitor, and only some a user. */
record Ga4Export(Roles roles) implements Export {
    static Optional<Export> of(ExportFields fields) {
        int visitor = fields.find("user_pseudo_id");
        return visitor == NO_COLUMN
                ? Optional.empty()
                : Optional.of(
                        new Ga4Export(new Roles(fields.find("user_id"), visitor, NO_COLUMN, NO_COLUMN, NO_COLUMN)));
    }
}
