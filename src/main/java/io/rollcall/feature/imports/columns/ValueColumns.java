package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.engine.model.Tag;
import io.rollcall.feature.imports.exports.Export;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.InputTable;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which columns of a table hold an event's id, its amount and that amount's currency. */
public final class ValueColumns {
    private static final List<String> IDS = ColumnNames.words("eventid messageid insertid");
    private static final List<String> AMOUNTS = ColumnNames.words("amount revenue");
    static final List<String> NAMES =
            Stream.of(IDS, AMOUNTS, List.of(Tag.CURRENCY)).flatMap(List::stream).toList();

    private static final Set<String> CURRENCIES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());

    /** In small letters only a known code will do, since anything else is likelier a mistyped column. */
    private static final Predicate<String> CODE = Pattern.compile("[A-Z]{3}")
            .asMatchPredicate()
            .or(code -> CURRENCIES.contains(code.toUpperCase(Locale.ROOT)));

    /** Of the first rows that differ, so many must differ in their ids. */
    private static final double MIN_SHARE_OF_DIFFERENT_IDS = 0.9;

    private final InputTable table;
    private final ColumnFinder finder;
    private final AskedColumns asked;
    private final int id;
    private final List<List<Integer>> amounts;
    private final int currency;
    private final @Nullable String oneCurrency;

    /** @param unaided whether columns that are not asked for are looked for */
    ValueColumns(InputTable table, ColumnFinder finder, AskedColumns asked, Export export, boolean unaided) {
        this.table = table;
        this.finder = finder;
        this.asked = asked;
        id = finder.optional("id", asked.id(), () -> unaided ? usualId(export) : NO_COLUMN);
        String amount = asked.amount();
        amounts = amount != null ? namedAmounts(amount, export) : unaided ? usualAmounts(export) : List.of();
        String code = asked.currency();
        oneCurrency = code != null && CODE.test(code) && finder.indexOf(code) == NO_COLUMN
                ? code.toUpperCase(Locale.ROOT)
                : null;
        currency = oneCurrency != null ? NO_COLUMN : finder.optional("currency", code, () -> usualCurrency(export));
    }

    public int id() {
        return id;
    }

    /** Sets of columns to multiply. A row's amount is from the first set that it fills. */
    public List<List<Integer>> amounts() {
        return amounts;
    }

    public int currency() {
        return currency;
    }

    /** The currency that the request gives to all amounts. */
    public @Nullable String oneCurrency() {
        return oneCurrency;
    }

    /** Whether the request says that amounts have no currency, whatever signs they carry. */
    public boolean ignoresCurrency() {
        return finder.meansNone(asked.currency());
    }

    /** As the parameter {@code amount} would name it. */
    @Nullable
    String amountName() {
        return amounts.isEmpty() || amounts.get(0).contains(NO_COLUMN)
                ? null
                : amounts.get(0).stream().map(table::reference).collect(Collectors.joining("*"));
    }

    private int usualId(Export export) {
        int vendors = export.roles().id();
        int column = vendors != NO_COLUMN ? vendors : eventsOwn(IDS);
        if (column == NO_COLUMN || column == vendors) {
            return column;
        }
        // A row that was sent twice says nothing against its id. A number for each kind of event does.
        List<String> ids = table.sample().stream()
                .distinct()
                .map(row -> InputTable.cell(row, column))
                .filter(cell -> !Cells.isNull(cell))
                .toList();
        return Set.copyOf(ids).size() >= MIN_SHARE_OF_DIFFERENT_IDS * ids.size() ? column : NO_COLUMN;
    }

    private List<List<Integer>> namedAmounts(String amount, Export export) {
        if (finder.meansNone(amount)) {
            return List.of();
        }
        boolean oneColumn = table.columns().contains(amount) || amount.startsWith("*");
        List<Integer> factors = (oneColumn ? Stream.of(amount) : Stream.of(amount.split("\\*", -1)))
                .map(factor -> finder.named("amount", factor.strip()))
                .toList();
        return export.amounts().indexOf(factors) == 0 ? export.amounts() : List.of(factors);
    }

    private List<List<Integer>> usualAmounts(Export export) {
        if (export.hasOwnAmounts()) {
            return export.amounts();
        }
        int column = eventsOwn(AMOUNTS);
        return column == NO_COLUMN ? List.of() : List.of(List.of(column));
    }

    private int usualCurrency(Export export) {
        if (amounts.isEmpty()) {
            return NO_COLUMN;
        }
        int vendors = export.roles().currency();
        return vendors != NO_COLUMN ? vendors : eventsOwn(List.of(Tag.CURRENCY));
    }

    /** Such as {@code amount} or {@code properties.amount}, but not {@code tax.amount}. */
    private int eventsOwn(List<String> usual) {
        return ColumnNames.find(table.columns(), usual)
                .filter(column -> {
                    String name = table.columns().get(column).toLowerCase(Locale.ROOT);
                    int dot = name.lastIndexOf('.');
                    return dot < 0 || name.startsWith("properties", dot - "properties".length());
                })
                .findFirst()
                .orElse(NO_COLUMN);
    }
}
