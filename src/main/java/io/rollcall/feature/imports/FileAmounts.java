package io.rollcall.feature.imports;

import io.rollcall.engine.model.Amounts;
import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.feature.imports.rows.Labels.Label;
import io.rollcall.feature.imports.rows.Place;
import io.rollcall.feature.imports.rows.Row;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.numbers.DecimalMark;
import io.rollcall.platform.files.numbers.MoneyText;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one file's amounts, and learns from them which mark is the decimal one. */
final class FileAmounts {
    /** An amount in millionths, with its row's label, which has gained any currency code that stood beside the number. */
    record Priced(long amount, Label label) {}

    private final Convention<DecimalMark> mark;
    private final boolean ignoresCurrency;

    /** The first two currency signs of amounts that have no currency, each with its first place. */
    private final Map<String, String> signs = new LinkedHashMap<>();

    FileAmounts(@Nullable DecimalMark given, boolean ignoresCurrency) {
        this.mark = new Convention<>(new Ask("decimal", List.of("point", "comma")), given);
        this.ignoresCurrency = ignoresCurrency;
    }

    Convention<DecimalMark> mark() {
        return mark;
    }

    /** Null if the row must wait until some other amount has settled the mark. */
    @Nullable
    Priced of(Row row, Label label, Supplier<Place> place) {
        BigDecimal product = BigDecimal.ONE;
        Label inCurrency = label;
        for (Row.Factor factor : row.amount()) {
            MoneyText money = MoneyText.parse(factor.text());
            if (money == null) {
                throw notAnAmount(factor);
            }
            BigDecimal value = value(factor, money, place);
            product = product == null || value == null ? null : product.multiply(value);
            if (!money.unit().isEmpty() && !ignoresCurrency && !inCurrency.hasCurrency()) {
                if (money.hasCode()) {
                    inCurrency = label.inCurrency(money.unit());
                } else if (signs.size() < 2) {
                    signs.computeIfAbsent(money.unit(), sign -> say(factor, place));
                }
            }
        }
        return product == null
                ? null
                : new Priced(Amounts.of("amount", row.refund() ? product.abs().negate() : product), inCurrency);
    }

    /** Refuses if what was read so far cannot be added up. */
    void requireAlike() {
        if (mark.isNeeded()) {
            mark.requireOne();
        }
        if (signs.size() > 1) {
            throw new Ask("currency", List.of(AskedColumns.NONE))
                    .refusal(String.join(" and ", signs.values())
                            + " are in different currencies; add a column of codes such as USD and name it with"
                            + " currency=NAME, or pass currency=none to add them up");
        }
    }

    private @Nullable BigDecimal value(Row.Factor factor, MoneyText money, Supplier<Place> place) {
        DecimalMark certain = factor.isNumber() || money.hasNoMark() ? DecimalMark.POINT : mark.given();
        BigDecimal point = certain == DecimalMark.COMMA ? null : money.value(DecimalMark.POINT);
        BigDecimal comma = certain == DecimalMark.POINT ? null : money.value(DecimalMark.COMMA);
        if (point != null && comma != null) {
            mark.need(() -> say(factor, place) + " may have a decimal mark or a thousands separator");
            return mark.known() == null ? null : mark.known() == DecimalMark.POINT ? point : comma;
        }
        if (point == null && comma == null) {
            throw notAnAmount(factor);
        }
        if (certain == null) {
            DecimalMark shown = point != null ? DecimalMark.POINT : DecimalMark.COMMA;
            mark.prove(shown, () -> "%s is written with a decimal %s".formatted(say(factor, place), name(shown)));
        }
        return point != null ? point : comma;
    }

    private BadInput notAnAmount(Row.Factor factor) {
        DecimalMark given = mark.given();
        return new BadInput(
                "amount %s is not a number%s; write it like %s, or pass amount=none if the column holds no amounts"
                        .formatted(
                                Refusal.quote(factor.text()),
                                given == null ? "" : " with a decimal " + name(given),
                                given == DecimalMark.COMMA ? "1.234,50" : "1,234.50"));
    }

    private static String say(Row.Factor factor, Supplier<Place> place) {
        return "the amount %s on %s".formatted(Refusal.quote(factor.text()), place.get());
    }

    private static String name(DecimalMark mark) {
        return mark.name().toLowerCase(Locale.ROOT);
    }
}
