/** Changes to users' traits: where a link leads them, and where they wait while Redis is down. */
package io.rollcall.engine.traits.changes;
