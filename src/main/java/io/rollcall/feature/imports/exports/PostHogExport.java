package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.Cells;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostHog. It counts by person_id. An export that lacks it is read as the live routes read the same events. */
final class PostHogExport implements Export {
    private static final Set<String> ABOUT_A_PERSON =
            Set.of("$identify", "$create_alias", "$merge_dangerously", "$groupidentify", "$set", "$set_once");

    private final Roles roles;
    private final int amount;
    private final int person;
    private final int distinctId;
    private final int device;
    private final int anonId;
    private final int alias;
    private final int identified;
    private final int hasProfile;

    private PostHogExport(ExportFields fields, @Nullable String amountFrom) {
        person = fields.find("person_id", "person.id");
        distinctId = fields.find("distinct_id");
        device = fields.property("$device_id");
        anonId = fields.property("$anon_distinct_id");
        alias = fields.property("alias");
        identified = fields.property("$is_identified");
        hasProfile = fields.property("$process_person_profile");
        amount = amountFrom == null ? fields.property("revenue") : fields.find(amountFrom);
        roles = new Roles(
                person == NO_COLUMN ? distinctId : person,
                person == NO_COLUMN ? anonId : NO_COLUMN,
                fields.find("event"),
                fields.find("uuid"),
                fields.property("currency"));
    }

    static Optional<Export> of(ExportFields fields, @Nullable String amountFrom) {
        boolean marked = fields.hasAny("uuid", "person_id")
                || fields.hasAnyStartingWith("properties.$")
                || fields.shows(fields.find("event"), name -> name.startsWith("$"));
        return fields.hasAny("distinct_id")
                        && (fields.hasAny("event") ? marked : fields.hasAny("uuid") && fields.hasAny("person_id"))
                ? Optional.of(new PostHogExport(fields, amountFrom))
                : Optional.empty();
    }

    @Override
    public Roles roles() {
        return roles;
    }

    @Override
    public List<List<Integer>> amounts() {
        return ExportFields.existing(List.of(List.of(amount)));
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
        return !ABOUT_A_PERSON.contains(row.text(roles.event()));
    }

    @Override
    public Ids ids(Cells row) {
        String id = row.text(distinctId);
        if (person != NO_COLUMN) {
            return new Ids(row.isEmpty(person) ? id : row.text(person), "");
        }
        return switch (row.text(roles.event())) {
            case "$identify" -> new Ids(id, row.text(anonId));
            case "$create_alias" -> new Ids(id, row.text(alias));
            default -> isAnonymous(row, id) ? new Ids("", id) : new Ids(id, "");
        };
    }

    private boolean isAnonymous(Cells row, String id) {
        return row.text(identified).equalsIgnoreCase("false")
                || row.text(hasProfile).equalsIgnoreCase("false")
                || (row.isEmpty(identified) && id.equals(row.text(device)));
    }
}
