package io.rollcall.feature.events;

import static io.rollcall.feature.events.ObjectFields.once;
import static io.rollcall.feature.events.ObjectFields.text;
import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combinations;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.model.Tag;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.AppCalendar;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns JSON objects into events. It is for one request, whose events often repeat the one before. */
final class EventFields implements ObjectFields {
    private final App app;
    private final Combinations combinations;
    private final AppCalendar calendar;
    private final Instant now;
    private final Moment present;
    private final List<String> tags = new ArrayList<>();
    private String lastTime = "";
    private @Nullable Moment lastMoment;

    EventFields(Combinations combinations, App app, Instant now) {
        this.combinations = combinations;
        this.app = app;
        calendar = app.calendar();
        this.now = now;
        present = new Moment.Exact(now);
    }

    @Override
    public void read(JsonParser json, long line, List<Event> events, Collection<IdLink> links) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new BadInput("an event is a JSON object; write it like {\"user\": \"42\"}");
        }
        UserId user = null;
        UserId visitor = null;
        Moment moment = null;
        String event = null;
        List<String> tagged = null;
        Long amount = null;
        String currency = null;
        Long id = null;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            boolean given = json.nextToken() != JsonToken.VALUE_NULL;
            switch (field) {
                case "user" -> user = once(field, user, given ? user(json) : null);
                case "anonymousId" ->
                    visitor = once(field, visitor, given ? UserId.anonymous(text(json, field)) : null);
                case "time" -> moment = once(field, moment, given ? moment(json) : null);
                case "event" -> event = once(field, event, given ? text(json, "event") : null);
                case "tags" -> tagged = once(field, tagged, given ? tags(json) : null);
                case "amount" -> amount = once(field, amount, given ? amount(json) : null);
                case "currency" ->
                    currency = once(field, currency, given ? Tag.currency(field, text(json, field)) : null);
                case "id" -> id = once(field, id, given ? EventIds.parse(field, text(json, field)) : null);
                default ->
                    throw new BadInput(
                            "the field %s is unknown; an event has user, anonymousId, event, time, tags, amount, currency and id"
                                    .formatted(quote(field)));
            }
        }
        boolean known = user != null && (visitor == null || !user.meansNoUser(app));
        UserId actor = known ? user : visitor;
        if (actor == null && amount == null) {
            throw new BadInput("user is missing; give an id, like {\"user\": \"42\"}");
        }
        List<String> allTags = tagged == null ? List.of() : tagged;
        Event read = new Event(
                actor == null ? Event.GUEST : actor,
                moment == null ? present : moment,
                combinations.of(event, currency == null ? allTags : withCurrency(allTags, currency)),
                amount == null ? Amounts.NONE : amount,
                id == null ? EventIds.NONE : id);
        events.add(moment == null ? read.timedOnArrival() : read);
        if (known && visitor != null) {
            links.add(new IdLink(visitor, read.user()));
        }
    }

    private static List<String> withCurrency(List<String> tags, String currency) {
        List<String> all = new ArrayList<>(List.of(Tag.CURRENCY, currency));
        for (int i = 0; i < tags.size(); i += 2) {
            if (!tags.get(i).equals(Tag.CURRENCY)) {
                all.addAll(tags.subList(i, i + 2));
            } else if (!tags.get(i + 1).equalsIgnoreCase(currency)) {
                throw new BadInput("currency is %s, but the tag currency is %s; give only one of them"
                        .formatted(currency, quote(tags.get(i + 1))));
            }
        }
        return all;
    }

    private static long amount(JsonParser json) throws IOException {
        if (json.currentToken().isStructStart()) {
            throw new BadInput("amount is an object or array; give a number, like 12.50");
        }
        return Amounts.parse("amount", json.getText());
    }

    private static UserId user(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT && json.getTextLength() < 19 && json.getLongValue() > 0) {
            return UserId.of(json.getLongValue());
        }
        return UserId.parse(text(json, "user"));
    }

    private Moment moment(JsonParser json) throws IOException {
        String time = json.currentToken().isNumeric() ? json.getText() : text(json, "time");
        if (lastMoment == null || !time.equals(lastTime)) {
            lastMoment = calendar.plausible(Times.moment("time", time), now);
            lastTime = time;
        }
        return lastMoment;
    }

    /** Each tag's name, followed by its value. */
    private List<String> tags(JsonParser json) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new BadInput("tags is not an object; write it like {\"platform\": \"ios\"}");
        }
        tags.clear();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (value != JsonToken.VALUE_NULL) {
                tags.add(key);
                tags.add(value.isScalarValue() ? json.getText() : text(json, "tag " + quote(key)));
            }
            if (tags.size() > 2 * Tag.MAX_PER_EVENT) {
                throw new BadInput("the event has over %d tags; leave some out".formatted(Tag.MAX_PER_EVENT));
            }
        }
        return tags;
    }
}
