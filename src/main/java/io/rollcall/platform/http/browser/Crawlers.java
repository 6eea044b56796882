package io.rollcall.platform.http.browser;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Locale;

/**
 * Search engines and other robots that run a page's scripts, and would each count as a new visitor. They are known by
 * name, since a word such as "bot" may also be in the name of a server that sends real events.
 */
public final class Crawlers {
    private static final List<String> NAMES = List.of("""
            googlebot,adsbot-google,storebot-google,mediapartners-google,googleother,google-inspectiontool,\
            google-read-aloud,chrome-lighthouse,bingbot,bingpreview,applebot,yandex.com/bots,baiduspider,duckduckbot,\
            yahoo! slurp,sogou web spider,petalbot,bytespider,amazonbot,ccbot,gptbot,oai-searchbot,chatgpt-user,\
            claudebot,perplexitybot,ahrefsbot,ahrefssiteaudit,semrushbot,mj12bot,dotbot,screaming frog,\
            facebookexternalhit,meta-externalagent,twitterbot,linkedinbot,pinterestbot""".split(","));

    private Crawlers() {}

    public static boolean sent(HttpServerRequest request) {
        String agent = request.getHeader(HttpHeaders.USER_AGENT);
        return agent != null && NAMES.stream().anyMatch(agent.toLowerCase(Locale.ROOT)::contains);
    }
}
