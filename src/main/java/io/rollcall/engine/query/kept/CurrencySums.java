package io.rollcall.engine.query.kept;

import io.rollcall.engine.kept.KeptCursor;
import io.rollcall.engine.model.AmountSum;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Split;
import io.rollcall.engine.model.Tag;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Exact sums of amounts, one for each currency. */
public final class CurrencySums {
    private static final String START = new Split.Label(Tag.CURRENCY, Split.NO_VALUE).start();

    private final SortedMap<String, AmountSum> sums = new TreeMap<>();

    /** The currency among a combination's parts, or {@code (none)}. */
    public static String currencyOf(List<String> parts) {
        return parts.stream()
                .filter(part -> part.startsWith(START))
                .findFirst()
                .map(part -> Tag.ofPart(part).value())
                .orElse(Split.NO_VALUE);
    }

    /** Adds the events that a cursor is at, if they have an amount. */
    public void add(String currency, KeptCursor event) {
        if (event.amount() != Amounts.NONE) {
            sum(currency).addTimes(event.amount(), event.count());
        }
    }

    public void add(CurrencySums other) {
        other.sums.forEach((currency, sum) -> sum(currency).add(sum));
    }

    public Revenue revenue() {
        if (sums.size() > 1) {
            Map<String, BigDecimal> each = new LinkedHashMap<>();
            sums.forEach((currency, sum) -> each.put(currency, sum.decimal()));
            return new Revenue(null, null, each);
        } else if (sums.isEmpty()) {
            return Revenue.NOTHING;
        }
        String currency = sums.firstKey();
        return new Revenue(sum(currency).decimal(), currency.equals(Split.NO_VALUE) ? null : currency, null);
    }

    private AmountSum sum(String currency) {
        return sums.computeIfAbsent(currency, key -> new AmountSum());
    }
}
