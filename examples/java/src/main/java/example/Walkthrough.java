package example;

import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.BlacklistAndWhitelistApi;
import org.openapitools.client.api.CountingApi;
import org.openapitools.client.api.RecordingApi;
import org.openapitools.client.model.Event;

/** Records two events, counts their users, and checks one of them. Its argument is the service's address. */
public final class Walkthrough {
    private Walkthrough() {}

    public static void main(String[] arguments) throws ApiException {
        var client = new ApiClient();
        client.updateBaseUri(arguments[0]);
        String key = System.getenv("ROLLCALL_KEY");
        if (key != null) {
            client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + key));
        }

        var events = List.of(new Event().user("ada").event("visit"), new Event().user("bob").event("visit"));
        new RecordingApi(client).postEvents("default", events);

        var visits = CountingApi.APIGetMauRequest.newBuilder().app("default").event(List.of("visit"));
        System.out.println("users: " + new CountingApi(client).getMau(visits.build()).getCount());

        var ada = BlacklistAndWhitelistApi.APIGetAccessRequest.newBuilder().app("default").user("ada");
        System.out.println("allowed: " + new BlacklistAndWhitelistApi(client).getAccess(ada.build()).getAllowed());
    }
}
