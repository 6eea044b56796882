package io.rollcall.feature.access;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rollcall.engine.bitmap.BitmapRequest;
import io.rollcall.engine.bitmap.BitmapUploads;
import io.rollcall.feature.access.feeds.FeedFile;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.feature.access.lists.Rule;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.WorksDuringUpgrade;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/{list:blacklist|whitelist}")
@Tag(name = "Blacklist and whitelist")
@WorksDuringUpgrade
public final class ListResource {
    private static final int PAGE = 100;
    private static final int LARGEST_PAGE = 1_000;
    private static final int FEED_NAME_BYTES = 128;

    record Removal(boolean removed) {}

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record FoundRule(@Nullable Rule rule) {}

    record Addition(long accepted) {}

    record FeedSummary(String name, long entries, Instant updatedAt, boolean loaded) {}

    record FeedSummaries(List<FeedSummary> feeds) {}

    private final Apps apps;
    private final ListCaches caches;
    private final Rules rules;
    private final Feeds feeds;
    private final UserBitmaps bitmaps;
    private final BitmapUploads uploads;
    private final Clock clock;

    ListResource(
            Apps apps,
            ListCaches caches,
            Rules rules,
            Feeds feeds,
            UserBitmaps bitmaps,
            BitmapUploads uploads,
            Clock clock) {
        this.apps = apps;
        this.caches = caches;
        this.rules = rules;
        this.feeds = feeds;
        this.bitmaps = bitmaps;
        this.uploads = uploads;
        this.clock = clock;
    }

    @POST
    @RolesAllowed(Role.MODERATE)
    @Operation(
            summary = "List a user, or an address, CIDR or range",
            description =
                    "The body may also be an array of up to 10,000 rules. The answer is then `{\"accepted\": n}`.")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RuleRequest.class),
                            example = "{\"ip\": \"192.0.2.0/24\", \"reason\": \"scans\", \"ttlSeconds\": 600}"))
    @APIResponse(
            responseCode = "200",
            description = "OK",
            content = @Content(mediaType = MediaType.APPLICATION_JSON, schema = @Schema(implementation = Rule.class)))
    @Produces(MediaType.APPLICATION_JSON)
    public Object add(@RestPath String app, @RestPath String list, RuleBody body) {
        ListName name = ListName.parse(list);
        List<Rule> added = body.toRules(name, clock);
        rules.put(apps.get(app), name, added);
        return body.array() ? new Addition(added.size()) : added.get(0);
    }

    @DELETE
    @RolesAllowed(Role.MODERATE)
    @Operation(summary = "Remove the rule for a user, or for exactly this address, CIDR or range")
    public Removal remove(
            @RestPath String app,
            @RestPath String list,
            @RestQuery @Nullable String ip,
            @RestQuery @Nullable String user) {
        return new Removal(rules.remove(apps.get(app), RuleRequest.subject(ListName.parse(list), ip, user)));
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "Page through the rules in force")
    public RulePage page(
            @RestPath String app,
            @RestPath String list,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        int size = Params.whole("limit", limit, 1, LARGEST_PAGE, PAGE);
        return RulePage.of(caches.find(app).await().indefinitely(), ListName.parse(list), cursor, size, clock);
    }

    @POST
    @Path("users/bitmap")
    @RolesAllowed(Role.MODERATE)
    @Operation(summary = "List the users of a Redis bitmap: offset n is user base + n")
    @RequestBody(content = @Content(mediaType = "application/octet-stream", example = "5"))
    public Addition addBitmap(
            @RestPath String app, @RestPath String list, @BeanParam BitmapRequest request, InputStream body) {
        return new Addition(bitmaps.add(apps.get(app), ListName.parse(list), request.open(uploads, body)));
    }

    @GET
    @Path("feeds")
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the feeds")
    public FeedSummaries feeds(@RestPath String app, @RestPath String list) {
        return new FeedSummaries(caches.find(app).await().indefinitely().feeds(ListName.parse(list)).stream()
                .map(feed -> new FeedSummary(feed.name(), feed.entries(), feed.updatedAt(), feed.ranges() != null))
                .toList());
    }

    @PUT
    @Path("feeds/{name}")
    @RolesAllowed(Role.MODERATE)
    @Operation(summary = "Replace a feed of addresses with a file, all at once")
    @RequestBody(content = @Content(mediaType = "text/plain", example = "192.0.2.0/28 ; note\n2001:db8::/32\n"))
    public FeedFile.FeedReport replaceFeed(
            @RestPath String app,
            @RestPath String list,
            @RestPath String name,
            @RestQuery @Nullable String column,
            InputStream body)
            throws InterruptedException {
        return feeds.replace(
                apps.get(app), ListName.parse(list), Text.bounded("feed", name, FEED_NAME_BYTES), column, body);
    }

    @DELETE
    @Path("feeds/{name}")
    @RolesAllowed(Role.MODERATE)
    @Operation(summary = "Remove a feed")
    public Removal removeFeed(@RestPath String app, @RestPath String list, @RestPath String name) {
        feeds.remove(apps.get(app), ListName.parse(list), name);
        return new Removal(true);
    }

    @GET
    @Path("rule")
    @RolesAllowed(Role.READ)
    @Operation(summary = "The rule for a user, or for exactly this address, CIDR or range")
    public Uni<FoundRule> findRule(
            @RestPath String app,
            @RestPath String list,
            @RestQuery @Nullable String ip,
            @RestQuery @Nullable String user) {
        Rule subject = RuleRequest.subject(ListName.parse(list), ip, user);
        return caches.find(app).map(lists -> new FoundRule(inForce(lists, subject)));
    }

    /** A user whom a bitmap has listed has no entry of their own, and is listed with no reason or end. */
    private @Nullable Rule inForce(Lists lists, Rule subject) {
        if (lists.get(subject.field()) instanceof Rule rule && rule.holds(clock)) {
            return rule;
        }
        String user = subject.user();
        return user != null && lists.holds(subject.list(), UserId.parse(user)) ? subject : null;
    }
}
