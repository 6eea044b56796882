package io.rollcall.feature.imports.exports;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.InputTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a vendor's export means beyond its columns' usual names. Each default is that of any other file. */
public interface Export {
    Export NONE = new Export() {};

    /** The cells that say who a row is about. Either may be empty. */
    record Ids(String user, String anonymous) {}

    /** The columns that the vendor reads. Where one is {@link InputTable#NO_COLUMN}, the usual names decide. */
    record Roles(int user, int anonymous, int event, int id, int currency) {
        static final Roles USUAL = new Roles(NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN);
    }

    /** The rules for a table, given the app's own path to the amount in an event of Segment or PostHog. */
    static Export of(InputTable table, @Nullable String amountFrom) {
        ExportFields fields = new ExportFields(table);
        return Stream.<Optional<Export>>of(
                        Ga4Export.of(fields),
                        AmplitudeExport.of(fields),
                        MixpanelExport.of(fields),
                        PostHogExport.of(fields, amountFrom),
                        SegmentExport.of(fields, amountFrom))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(NONE);
    }

    /** The last part of each name that a vendor's rules look for, as {@link ColumnNames#plain} spells it. */
    Set<String> FIELDS = Set.of(ColumnNames.words("""
            userpseudoid amplitudeid personid deviceid anonid anondistinctid alias previousid isidentified \
            processpersonprofile type eventtext uuid price quantity total""").toArray(String[]::new));

    default Roles roles() {
        return Roles.USUAL;
    }

    /** Sets of columns to multiply. A row's amount is from the first set that it fills. */
    default List<List<Integer>> amounts() {
        return List.of();
    }

    /** Whether {@link #amounts} are all there are, so that no other column is taken for one by its name. */
    default boolean hasOwnAmounts() {
        return !amounts().isEmpty();
    }

    /** Whether a time with no offset is in UTC. */
    default boolean isUtc() {
        return false;
    }

    /** Whether epoch times may be shifted, so as to read as a wall clock's. */
    default boolean mayShiftEpochs() {
        return false;
    }

    /** False for a row that only describes a person, or links two ids. */
    default boolean isActivity(Cells row) {
        return true;
    }

    /** Whether the amount is money paid back, whatever its sign. */
    default boolean isRefund(Cells row) {
        return false;
    }

    /** Null if the event's column has the name. */
    default @Nullable String eventName(Cells row) {
        return null;
    }

    /** Null if the user's and the anonymous column have the ids. */
    default @Nullable Ids ids(Cells row) {
        return null;
    }
}
