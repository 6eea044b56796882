package io.rollcall.engine.kept;

import io.rollcall.engine.journal.Event;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combination;
import io.rollcall.engine.model.EventIds;
import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Times;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An event as a sender has it, in an app in UTC. Any field but the time may be null; that is a date or an instant. */
record Sent(String user, String name, String os, String time, String amount, String id) {
    static Sent of(String user, String name, Object time) {
        return new Sent(user, name, null, time.toString(), null, null);
    }

    Sent on(String otherOs) {
        return new Sent(user, name, otherOs, time, amount, id);
    }

    Sent at(Object otherTime) {
        return new Sent(user, name, os, otherTime.toString(), amount, id);
    }

    Sent costing(String otherAmount) {
        return new Sent(user, name, os, time, otherAmount, id);
    }

    Sent withId(String otherId) {
        return new Sent(user, name, os, time, amount, otherId);
    }

    Sent by(String otherUser) {
        return new Sent(otherUser, name, os, time, amount, id);
    }

    LocalDate day() {
        return LocalDate.parse(time.substring(0, 10));
    }

    Map<String, Object> json() {
        Map<String, Object> json = new HashMap<>();
        json.put("user", user);
        json.put("event", name);
        json.put("tags", os == null ? null : Map.of("os", os));
        json.put("time", time);
        json.put("amount", amount);
        json.put("id", id);
        return json;
    }

    Event event(String importId) {
        return new Event(
                user == null ? Event.GUEST : UserId.parse(user),
                Times.moment("time", time),
                Combination.of(
                                name == null ? null : new EventName(name),
                                os == null ? List.of() : List.of(new Tag("os", os)))
                        .from(importId),
                amount == null ? Amounts.NONE : Amounts.parse("amount", amount),
                id == null ? EventIds.NONE : EventIds.parse("id", id));
    }
}
