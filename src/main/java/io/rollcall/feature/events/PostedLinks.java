package io.rollcall.feature.events;

import static io.rollcall.feature.events.ObjectFields.once;
import static io.rollcall.feature.events.ObjectFields.text;
import static io.rollcall.platform.errors.Refusal.quote;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rollcall.engine.ingest.Durability;
import io.rollcall.engine.ingest.Intake;
import io.rollcall.engine.journal.IdLink;
import io.rollcall.engine.people.Links;
import io.rollcall.platform.app.App;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Rejections;
import io.rollcall.platform.ids.UserId;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes the links that come in Rollcall's own format. */
@Singleton
record PostedLinks(Intake intake, Links links) {
    /**
     * What became of a request's links.
     *
     * @param linked those that hold now, even if they did before; or, after a 202, those that are in the journal
     * @param errors the first hundred of the refused ones
     */
    public record LinkReceipt(long linked, long refused, List<Rejections.Line> errors) {}

    record Taken(LinkReceipt receipt, Durability durability) {}

    private record Line(long number, IdLink link) {}

    /** Blocks. */
    Taken take(App app, byte[] json, boolean jsonLines, IdLink.Reach reach) {
        intake.requireRoom();
        Rejections refused = new Rejections();
        List<Line> lines = new ArrayList<>();
        ObjectFields fields = (parser, line, events, met) -> {
            IdLink link = read(parser, reach);
            lines.add(new Line(line, link));
            met.add(link);
        };
        EventBody body = new EventBody(json, jsonLines, fields, refused);
        Durability durability = Durability.IN_REDIS;
        long wellFormed = 0;
        long linked = 0;
        do {
            body.read(Intake.CHUNK_EVENTS);
            List<IdLink> chunk =
                    body.links().stream().filter(link -> !link.meansNoUser(app)).toList();
            durability = durability.and(intake.link(app, chunk).await().indefinitely());
            boolean written = durability == Durability.IN_REDIS;
            Map<UserId, UserId> users = written ? usersOf(app, chunk) : Map.of();
            for (Line line : lines) {
                IdLink link = line.link();
                if (link.meansNoUser(app)) {
                    refused.add(line.number(), "one of the ids is among the app's noUser, which are never linked");
                } else if (!written || holds(link, users)) {
                    linked++;
                } else {
                    refused.add(line.number(), refused.isFull() ? "" : reason(app, link, users));
                }
            }
            wellFormed += lines.size();
            lines.clear();
        } while (!body.ended());
        if (wellFormed == 0 && refused.count() > 0) {
            Rejections.Line first = refused.first().get(0);
            throw new BadInput(
                    "nothing was linked; on line %d, %s".formatted(first.line(), first.detail()),
                    Map.of("linked", 0, "refused", refused.count(), "errors", refused.first()));
        }
        List<Rejections.Line> errors = refused.first().stream()
                .sorted(Comparator.comparing(Rejections.Line::line))
                .toList();
        return new Taken(new LinkReceipt(linked, refused.count(), errors), durability);
    }

    private Map<UserId, UserId> usersOf(App app, List<IdLink> chunk) {
        List<UserId> ids = chunk.stream()
                .flatMap(link -> Stream.of(link.from(), link.user()))
                .toList();
        return links.usersOf(app, ids);
    }

    private static boolean holds(IdLink link, Map<UserId, UserId> users) {
        return users.getOrDefault(link.user(), link.user()).equals(users.get(link.from()));
    }

    /** An ingest key may be a public one, so it gets the same reason whatever the app knows of the ids. */
    private String reason(App app, IdLink link, Map<UserId, UserId> users) {
        String id = quote(link.from().text());
        if (link.reach() != IdLink.Reach.OR_USER) {
            return "an ingest key links only an id that is no user's and has no link, and only up to %d to one user"
                    .formatted(Links.MAX_A_USER);
        } else if (users.containsKey(link.from())) {
            return "%s is linked to another user, and the first link stays".formatted(id);
        } else if (links.idsOf(app, users.getOrDefault(link.user(), link.user()))
                        .size()
                >= Links.MAX_A_USER) {
            return "the user has %d links, which is the most".formatted(Links.MAX_A_USER);
        }
        return "%s is a user with links of their own, and so is never merged into another".formatted(id);
    }

    private static IdLink read(JsonParser json, IdLink.Reach reach) throws IOException {
        String example = "write it like {\"user\": \"42\", \"anonymousId\": \"a7f3\"}";
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new BadInput("a link is a JSON object; " + example);
        }
        UserId user = null;
        UserId visitor = null;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            boolean given = json.nextToken() != JsonToken.VALUE_NULL;
            switch (field) {
                case "user" -> user = once(field, user, given ? UserId.parse(text(json, field)) : null);
                case "anonymousId" ->
                    visitor = once(field, visitor, given ? UserId.anonymous(text(json, field)) : null);
                default ->
                    throw new BadInput(
                            "the field %s is unknown; a link has user and anonymousId".formatted(quote(field)));
            }
        }
        if (user == null || visitor == null) {
            throw new BadInput("%s is missing; %s".formatted(user == null ? "user" : "anonymousId", example));
        }
        return new IdLink(visitor, user, reach);
    }
}
