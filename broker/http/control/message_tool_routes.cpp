#include "engine/engine.h"
#include "engine/message_tools.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"

#include <set>

namespace busbar::http::control {
namespace {

using engine::Engine;

/// A search that is not asked for one slice still answers once it has found this much.
constexpr qsizetype fullSearchBytes = 8 * 1024 * 1024;
constexpr qint64 fullSearchCount = 1000;

void browseMessages(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    withBody<BrowseRequest>(exchange, fromJson<BrowseRequest>, [&, source](const BrowseRequest& request) {
        engine.messageTools().browse(source, request, jsonReply<BrowsePage>(exchange));
    });
}

/// Adds a slice, and returns whether there is room for more.
bool gather(SearchSlice& found, const SearchSlice& slice)
{
    found.messages.insert(found.messages.end(), slice.messages.begin(), slice.messages.end());
    found.matches += slice.matches;
    if (found.filterFailures == 0) {
        found.firstFilterFailure = slice.firstFilterFailure;
    }
    found.filterFailures += slice.filterFailures;
    found.progress = {found.progress.examined + slice.progress.examined, slice.progress.remaining, slice.progress.rest};

    qsizetype bytes = 0;
    for (const BrowsedMessage& browsed : found.messages) {
        bytes += browsed.received.message.originalHead.size() + browsed.received.message.body.sections().size();
    }
    return bytes < fullSearchBytes;
}

void searchOn(Engine& engine, Exchange& exchange, const Address& source, const SearchRequest& request,
              const std::shared_ptr<SearchSlice>& found)
{
    const auto takeSlice = [&engine, &exchange, source, request, found](const SearchSlice& slice) {
        const bool hasRoom = gather(*found, slice);
        SearchRequest next = request;
        next.rest = slice.progress.rest;
        next.count -= std::ssize(slice.messages);
        if (next.rest && hasRoom && (request.count == 0 || next.count > 0) && !flagOf(exchange.request(), u"slice")) {
            searchOn(engine, exchange, source, next, found);
        } else {
            respondWith(exchange, [found] { return toJson(*found); });
        }
    };
    engine.messageTools().search(source, request, continueWith<SearchSlice>(exchange, takeSlice));
}

void searchMessages(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    withBody<SearchRequest>(exchange, fromJson<SearchRequest>, [&, source](SearchRequest request) {
        if (request.count < 0) {
            throw Error(ErrorKind::InvalidArgument, "count cannot be negative.");
        }
        request.count = std::min(request.count, fullSearchCount);
        searchOn(engine, exchange, source, request, std::make_shared<SearchSlice>());
    });
}

/// An action that runs to its end, unless the client leaves.
struct WholeAction {
    Address source;
    ActionRequest request;
    Reply<ActionReport> reply;
    ActionReport total;
};

/// Each slice is on disk before the next, so that the store's queue stays short.
void actOn(Engine& engine, Exchange& exchange, const std::shared_ptr<WholeAction>& action)
{
    const auto takeSlice = [&engine, &exchange, action](const ActionReport& slice) {
        action->total.add(slice);
        action->request.rest = slice.progress.rest;
        if (action->request.rest) {
            engine.whenDurable(
                continueWith<Done>(exchange, [&engine, &exchange, action](Done) { actOn(engine, exchange, action); }));
        } else {
            action->reply(action->total);
        }
    };
    engine.messageTools().act(action->source, action->request, continueWith<ActionReport>(exchange, takeSlice));
}

void actToTheEnd(Engine& engine, Exchange& exchange, const Address& source, const ActionRequest& request,
                 Reply<ActionReport> reply)
{
    actOn(engine, exchange, std::make_shared<WholeAction>(WholeAction{source, request, std::move(reply)}));
}

/// Whoever may receive a message may delete it. Everything else passes by rules, locks or schedules.
void requireActionRights(const access::Grant& grant, const Address& source, const ActionRequest& request)
{
    const MessageAction& action = request.action;
    if (action.kind == ActionKind::Delete && !action.breakLocks &&
        request.selection.states == std::vector{ShownState::Active}) {
        return;
    }
    grant.require(source.entity().path(), Right::Manage);
    if (action.target) {
        grant.require(action.target->path(), Right::Manage);
    }
    if (action.kind == ActionKind::ResubmitThroughTopic) {
        grant.require(source.topic().path(), Right::Manage);
    }
}

void actOnMessages(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    withBody<ActionRequest>(exchange, fromJson<ActionRequest>, [&, source](const ActionRequest& request) {
        requireActionRights(exchange.request().grant, source, request);
        if (flagOf(exchange.request(), u"slice")) {
            engine.messageTools().act(source, request, jsonReply<ActionReport>(exchange));
        } else {
            actToTheEnd(engine, exchange, source, request, jsonReply<ActionReport>(exchange));
        }
    });
}

Response countDone(const ActionReport& report)
{
    return jsonResponse({{"count", report.done.total()}});
}

void purgeMessages(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    JsonFields(parseBody(exchange.request().body)).refuseOthers(); // A selection that was meant for `act`.
    if (engine.info(source).description.kind == EntityKind::Topic) {
        throw Error(ErrorKind::NotAllowed, QString("'%1' is a topic. Purge its subscriptions.").arg(source.name));
    }
    actToTheEnd(engine, exchange, source, {{.states = {ShownState::Active}}, {ActionKind::Delete}},
                exchange.reply<ActionReport>(countDone));
}

/// Without a value: all of them.
using ChosenNumbers = std::optional<std::set<qint64>>;

ChosenNumbers readChosenNumbers(const Json& body)
{
    JsonFields fields(body);
    const bool all = fields.optional<bool>("all").value_or(false);
    const std::vector<qint64> numbers = fields.list<qint64>("sequenceNumbers");
    fields.refuseOthers();
    if (all == (fields.find("sequenceNumbers") != nullptr)) {
        throw Error(ErrorKind::InvalidArgument, R"(Give either "sequenceNumbers" or "all": true.)");
    }
    return all ? ChosenNumbers() : std::set(numbers.begin(), numbers.end());
}

void resubmitMessages(Engine& engine, Exchange& exchange)
{
    const Address source = exchange.request().entity();
    exchange.request().grant.require(source.entity().path(), Right::Manage);
    withBody<ChosenNumbers>(exchange, readChosenNumbers, [&, source](const ChosenNumbers& numbers) {
        if (numbers) {
            engine.resubmit(source, {numbers->begin(), numbers->end()});
            exchange.respond(jsonResponse({{"count", numbers->size()}}));
        } else {
            actToTheEnd(engine, exchange, source, {{}, {ActionKind::Resubmit}},
                        exchange.reply<ActionReport>(countDone));
        }
    });
}

void restoreMessages(Engine& engine, Exchange& exchange)
{
    const Address target = permittedEntity(exchange.request(), Right::Manage);
    withBody<std::vector<ReceivedMessage>>(
        exchange, listUnder<ReceivedMessage>("messages"), [&, target](const std::vector<ReceivedMessage>& messages) {
            exchange.respond(jsonResponse({{"sequenceNumbers", engine.messageTools().restore(target, messages)}}));
        });
}

void listDeadLetterGroups(Engine& engine, Exchange& exchange)
{
    engine.messageTools().deadLetterGroups(permittedEntity(exchange.request(), Right::Listen),
                                           listReply<DeadLetterGroup>(exchange, "groups"));
}

} // namespace

std::vector<Route> messageToolRoutes(Engine& engine)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    const auto limitFor = [&](Right right) { return std::bind_front(messagesBodyLimit, std::cref(engine), right); };
    return {
        {"POST", "browse/{entity...}", on(browseMessages)},
        {"POST", "search/{entity...}", on(searchMessages), limitFor(Right::Listen)},
        {"POST", "act/{entity...}", on(actOnMessages), limitFor(Right::Listen)},
        {"POST", "purge/{entity...}", on(purgeMessages)},
        {"POST", "resubmit/{entity...}", on(resubmitMessages)},
        {"POST", "restore/{entity...}", on(restoreMessages), limitFor(Right::Manage)},
        {"GET", "dead-letter-groups/{entity...}", on(listDeadLetterGroups)},
    };
}

} // namespace busbar::http::control
