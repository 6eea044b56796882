package io.rollcall.feature.imports.traits;

import io.rollcall.engine.traits.TraitChange;
import io.rollcall.engine.traits.TraitCodes;
import io.rollcall.feature.imports.columns.TraitColumns;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Conflict;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.times.TimeScanner;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The different values of one column, numbered from 1 as they come. */
final class ColumnValues {
    private static final int MAX_FEW = 1000;
    private static final int ENOUGH_CELLS = 20;

    /** As data frames and spreadsheets write it. {@code NA} is a country, and {@code None} may be a plan. */
    private static final Pattern NO_VALUE = Pattern.compile("NaN|nan|<NA>|#N/A|#[A-Z/0]+[!?]");

    final String name;
    private final boolean asked;
    private final Charset charset;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> values = new ArrayList<>();
    private long cells;
    private boolean unfit;

    /** @param asked whether the request names it; if not, it is left out where it would otherwise be refused */
    ColumnValues(String name, boolean asked, Charset charset) {
        this.name = name;
        this.asked = asked;
        this.charset = charset;
        unfit = !asked && TraitColumns.namesIds(name);
    }

    /** The number of a cell's value, or 0 for none. */
    int numberOf(String cell) {
        Integer known = numbers.get(cell);
        if (known == null
                && (unfit || Cells.isNull(cell) || NO_VALUE.matcher(cell).matches())) {
            return 0;
        }
        cells++;
        return known != null ? known : add(cell);
    }

    List<String> values() {
        return values;
    }

    /** One that was not asked for must have few values, which are no addresses or times. */
    boolean isTrait() {
        if (asked || unfit || values.isEmpty()) {
            return asked;
        }
        long personal = values.stream()
                .filter(value -> value.contains("@") || TimeScanner.isTime(value))
                .count();
        return personal * 2 <= values.size() && (cells < ENOUGH_CELLS || values.size() < 0.9 * cells);
    }

    private int add(String cell) {
        if (asked && values.size() == TraitCodes.MAX_VALUES) {
            throw new Conflict(TraitCodes.noRoom(name) + ". Nothing was changed");
        }
        if (Cells.isNotText(cell)) {
            Cells.checked(name, cell, charset);
        }
        try {
            TraitChange.checkedName(name);
            // A spreadsheet's TRUE is an SDK's true.
            String value = cell.matches("(?i)true|false") ? cell.toLowerCase(Locale.ROOT) : cell;
            values.add(TraitChange.checkedValue(name, Cells.checked(name, value, charset)));
            numbers.put(cell, values.size());
            unfit = !asked && values.size() > MAX_FEW;
        } catch (BadInput bad) {
            if (asked) {
                throw bad;
            }
            unfit = true;
        }
        if (unfit) {
            numbers.clear();
            values.clear();
        }
        return values.size();
    }
}
