package io.rollcall.feature.sdk;

import io.rollcall.engine.ingest.EventSource;
import io.rollcall.engine.ingest.Intake;
import io.rollcall.engine.journal.Event;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.model.Amounts;
import io.rollcall.engine.model.Combinations;
import io.rollcall.engine.traits.TraitChange;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.http.auth.SenderKeys;
import io.rollcall.platform.ids.UserId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the messages of one request into events, links and traits, and remembers what became of each. */
final class Delivery implements EventSource {
    private static final int MAX_WARNINGS = 20;

    private final App app;
    private final SdkFormat format;
    private final IdLink.Reach aliasReach;
    private final SdkEvents made;
    private final List<SdkMessage> messages;
    private final Set<IdLink> links = new LinkedHashSet<>();
    private final List<TraitChange> traits = new ArrayList<>();
    private final List<Fate> fates = new ArrayList<>();
    private final int[] counts = new int[Fate.values().length];
    private final Rejections rejections = new Rejections();
    private final Set<String> warnings = new LinkedHashSet<>();

    Delivery(SenderKeys.Sender sender, SdkFormat format, SdkPayload payload, Combinations combinations, Instant now) {
        this.format = format;
        app = sender.app();
        aliasReach = sender.mayWrite() ? IdLink.Reach.OR_USER : IdLink.Reach.UNLESS_USER;
        made = new SdkEvents(app, format, payload.top(), combinations, now, this::warn);
        messages = payload.messages();
    }

    @Override
    public List<Event> read(int most) {
        List<Event> events = new ArrayList<>(Math.min(most, messages.size()));
        while (!ended() && events.size() < most) {
            Fate fate;
            try {
                fate = read(messages.get(fates.size()), events);
            } catch (BadInput bad) {
                rejections.add(fates.size() + 1L, bad.detail());
                fate = Fate.REJECTED;
            }
            fates.add(fate);
            counts[fate.ordinal()]++;
        }
        return events;
    }

    @Override
    public List<IdLink> links() {
        List<IdLink> met = List.copyOf(links);
        links.clear();
        return met;
    }

    @Override
    public boolean ended() {
        return fates.size() == messages.size();
    }

    /** Those of the messages that have been read. */
    List<TraitChange> traits() {
        return traits;
    }

    List<SdkMessage> messages() {
        return messages;
    }

    /** In the order of the messages. */
    List<Fate> fates() {
        return fates;
    }

    int count(Fate fate) {
        return counts[fate.ordinal()];
    }

    List<Rejections.Line> errors() {
        return rejections.first();
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    void skipAsCrawled() {
        fates.addAll(Collections.nCopies(messages.size(), Fate.CRAWLER));
        counts[Fate.CRAWLER.ordinal()] = messages.size();
    }

    /** Only the engine knows which anonymous ids are linked, so it is the one to skip the others. */
    void settle(Intake.Outcome outcome) {
        counts[Fate.ANONYMOUS.ordinal()] = (int) outcome.skipped();
        counts[Fate.ACCEPTED.ordinal()] -= (int) outcome.skipped();
        outcome.warnings().forEach(this::warn);
    }

    /** Why messages met this fate, which at least one must have. */
    String reason(Fate fate) {
        return switch (fate) {
            case ANONYMOUS -> "they have only an anonymous id; to count those, set the app's countAnonymous";
            case NO_USER -> "their user's id is blank, or is one of the app's noUser";
            case REJECTED ->
                "in message %d, %s"
                        .formatted(errors().get(0).line(), errors().get(0).detail());
            default -> fate.label();
        };
    }

    private Fate read(SdkMessage message, List<Event> events) {
        String name = format.eventName(message);
        SdkFormat.Ids ids = format.ids(message);
        UserId user = somebody(ids.user(), UserId::parse);
        Fate fate = Fate.NOT_AN_EVENT;
        if (name != null) {
            long amount = made.amount(name, message);
            UserId actor = user != null ? user : somebody(ids.anonymous(), UserId::anonymous);
            if (actor == null && amount == Amounts.NONE) {
                if (ids.user() == null && ids.anonymous() == null) {
                    throw new BadInput("%s is missing; give the user's id".formatted(format.vendor().userField));
                }
                return Fate.NO_USER;
            }
            events.add(made.of(actor == null ? Event.GUEST : actor, name, amount, message));
            fate = Fate.ACCEPTED;
        }
        if (user != null) {
            link(ids.anonymous(), user, IdLink.Reach.VISITOR);
            link(ids.alias(), user, aliasReach);
        }
        if (!message.traits().isEmpty() && format.describesUser(message)) {
            message.traits().forEach(said -> trait(user, ids, said));
        }
        return fate;
    }

    private void trait(@Nullable UserId user, SdkFormat.Ids ids, TraitPath.Said said) {
        try {
            UserId whose = user != null ? user : somebody(ids.anonymous(), UserId::anonymous);
            String value = said.value() == null || said.value().isBlank() ? null : said.value();
            if (whose != null) {
                traits.add(new TraitChange(whose, said.name(), value, said.path() == TraitPath.SET_ONCE));
            }
        } catch (BadInput unfit) {
            warn(unfit.detail() + ". The trait was not set");
        }
    }

    private void link(@Nullable String id, UserId user, IdLink.Reach reach) {
        try {
            UserId visitor = somebody(id, UserId::anonymous);
            if (visitor != null) {
                links.add(new IdLink(visitor, user, reach));
            }
        } catch (BadInput unfit) {
            warn(unfit.detail() + ". It was not linked");
        }
    }

    private @Nullable UserId somebody(@Nullable String text, Function<String, UserId> parse) {
        UserId id = text == null || text.isBlank() ? null : parse.apply(text);
        return id == null || id.meansNoUser(app) ? null : id;
    }

    void warn(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }
}
