package io.rollcall.feature.sdk;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.Combinations;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.engine.model.Vocabulary;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Makes the events of one request's messages. A part that cannot be stored, such as a long URL or an amount that is no
 * number, gives a warning: it must not cost the user their day.
 */
final class SdkEvents {
    private final App app;
    private final SdkFormat format;
    private final Combinations combinations;
    private final Instant now;
    private final SenderClock clock;
    private final SdkMessage envelope;
    private final Consumer<String> warnings;
    private final List<Map.Entry<String, String>> tagsFrom;
    private final List<String> tags = new ArrayList<>();

    SdkEvents(
            App app,
            SdkFormat format,
            SdkMessage envelope,
            Combinations combinations,
            Instant now,
            Consumer<String> warnings) {
        this.app = app;
        this.format = format;
        this.combinations = combinations;
        this.now = now;
        this.envelope = envelope;
        this.warnings = warnings;
        clock = new SenderClock(now);
        tagsFrom = List.copyOf(app.settings().tagsFrom().entrySet());
    }

    /** The fields that an app wants beyond the vendor's own, in the order of {@link SdkMessage#chosen}. */
    static List<String> chosenPaths(AppSettings settings) {
        return Stream.concat(settings.tagsFrom().values().stream(), Stream.ofNullable(settings.amountFrom()))
                .toList();
    }

    Event of(UserId user, String name, long amount, SdkMessage message) {
        Moment moment = format.moment(message, envelope, clock);
        Event event =
                new Event(user, app.calendar().plausible(moment, now), combination(name, message), amount, id(message));
        return clock.isArrival(moment) ? event.timedOnArrival() : event;
    }

    long amount(String name, SdkMessage message) {
        String text = app.settings().amountFrom() == null
                ? message.get(SdkField.AMOUNT, SdkField.OTHER_AMOUNT)
                : message.chosen(tagsFrom.size());
        if (text == null || text.isBlank()) {
            return Amounts.NONE;
        }
        try {
            long amount = Amounts.parse("The amount", text);
            return format.isRefund(name) ? -Math.abs(amount) : amount;
        } catch (BadInput unfit) {
            warnings.accept(unfit.detail() + ". Its event was counted with no amount");
            return Amounts.NONE;
        }
    }

    private long id(SdkMessage message) {
        String id = message.get(SdkField.ID);
        try {
            return id == null || id.isEmpty() ? EventIds.NONE : EventIds.parse("The event's id", id);
        } catch (BadInput unfit) {
            warnings.accept(unfit.detail() + ". Its event was counted with no id");
            return EventIds.NONE;
        }
    }

    private Combination combination(String name, SdkMessage message) {
        tags.clear();
        String currency = message.get(SdkField.CURRENCY);
        for (int i = 0; i < tagsFrom.size(); i++) {
            String value = message.chosen(i);
            // The context of a batch holds for each of its messages.
            if (value == null && tagsFrom.get(i).getValue().startsWith("context.")) {
                value = envelope.chosen(i);
            }
            if (tagsFrom.get(i).getKey().equals(Tag.CURRENCY)) {
                currency = value == null ? currency : value;
            } else if (value != null && !value.isBlank()) {
                tags.add(tagsFrom.get(i).getKey());
                tags.add(value);
            }
        }
        if (currency != null && !currency.isBlank()) {
            addCurrency(currency);
        }
        try {
            return combinations.of(name, tags);
        } catch (BadInput unfit) {
            for (int i = 0; i < tags.size(); i += 2) {
                tags.set(i + 1, fit("A value of tag " + quote(tags.get(i)), tags.get(i + 1)));
            }
            return combinations.of(fit("An event's name", name), tags);
        }
    }

    /** Any text will do, and no other tag comes first: without it, amounts in different currencies would be added up. */
    private void addCurrency(String currency) {
        if (tags.size() == 2 * Tag.MAX_PER_EVENT) {
            warnings.accept("Tag %s was left out, to make room for the currency".formatted(quote(tags.get(0))));
            tags.subList(0, 2).clear();
        }
        tags.add(Tag.CURRENCY);
        tags.add(currency.strip().toUpperCase(Locale.ROOT));
    }

    /** Events' names and tags' values obey one rule. */
    private String fit(String what, String text) {
        try {
            return new EventName(text).text();
        } catch (BadInput unfit) {
            warnings.accept(
                    "%s is too long or is not whole text, and was counted as %s".formatted(what, Vocabulary.OTHER));
            return Vocabulary.OTHER;
        }
    }
}
