#include "model/json.h"
#include "model/trace.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/shop.h"

#include <QFile>
#include <QSet>
#include <QTest>

using namespace busbar;

namespace {

QString textOf(const Json& json)
{
    return QString::fromUtf8(printJson(json));
}

/// An OpenAPI document, and as much of JSON Schema as it uses.
class ApiDocument {
public:
    explicit ApiDocument(Json json) : m_json(std::move(json)) {}

    const Json& json() const { return m_json; }

    /// `GET /_busbar/peek/{entity}`
    QStringList routes() const
    {
        QStringList routes;
        for (const auto& [path, item] : m_json.at("paths").items()) {
            for (const auto& [method, operation] : item.items()) {
                if (method != "parameters") {
                    routes += QString::fromStdString(method).toUpper() + ' ' + QString::fromStdString(path);
                }
            }
        }
        routes.sort();
        return routes;
    }

    const Json& operation(const QString& route) const
    {
        return m_json.at("paths")
            .at(route.section(' ', 1).toStdString())
            .at(route.section(' ', 0, 0).toLower().toStdString());
    }

    const Json& resolved(const Json& part) const
    {
        return part.contains("$ref") ? m_json.at(Json::json_pointer(part["$ref"].get<std::string>().substr(1))) : part;
    }

    /// Of a request's body or a response. Empty if the value fits.
    QString misfitOfBody(const Json& body, const Json& value) const
    {
        return misfit(resolved(body).at("content").at("application/json").at("schema"), value);
    }

private:
    static bool hasType(const Json& value, const Json& type)
    {
        return type == "integer" ? value.is_number_integer() : type == value.type_name();
    }

    QString misfit(const Json& reference, const Json& value) const
    {
        const Json& schema = resolved(reference);
        if (schema.contains("allOf")) {
            return misfit(schema["allOf"][0], value);
        }
        if (schema.contains("oneOf")) {
            const auto fits = [&](const Json& choice) { return misfit(choice, value).isEmpty(); };
            return std::any_of(schema["oneOf"].begin(), schema["oneOf"].end(), fits) ? ""
                                                                                     : "nothing fits " + textOf(value);
        }
        if (!schema.contains("type") || (value.is_null() && schema.contains("nullable"))) {
            return {};
        }
        const Json allowed = schema.value("enum", Json::array({value}));
        if (!hasType(value, schema["type"]) ||
            std::ranges::count(allowed.get_ref<const Json::array_t&>(), value) == 0) {
            return textOf(value) + " is not " + textOf(schema);
        }
        QString problems;
        for (std::size_t index = 0; value.is_array() && index < value.size(); ++index) {
            problems += misfit(schema.at("items"), value[index]);
        }
        return value.is_object() ? misfitOfObject(schema, value) : problems;
    }

    QString misfitOfObject(const Json& schema, const Json& value) const
    {
        QString problems;
        for (const Json& key : schema.value("required", Json::array())) {
            problems += value.contains(key.get<std::string>()) ? "" : textOf(key) + " is missing. ";
        }
        const Json properties = schema.value("properties", Json::object());
        for (const auto& [key, field] : value.items()) {
            if (properties.contains(key)) {
                problems += misfit(properties[key], field);
            } else if (schema.value("additionalProperties", Json(true)) == false) {
                problems += QString::fromStdString(key) + " is not described. ";
            }
        }
        return problems;
    }

    Json m_json;
};

struct DocumentedCall {
    const char* route;
    const char* argument = ""; ///< For the path's parameter, with the query.
    const char* body = "";
};

/// In an order in which each succeeds and has something to show.
std::vector<DocumentedCall> documentedCalls()
{
    return {
        {"GET openapi.json"},
        {"GET routes"},
        {"GET info"},
        {"GET keys"},
        {"POST keys/regenerate", "", R"({"key": "secondary"})"},
        {"POST entities", "", R"({"kind": "queue", "path": "spare", "settings": {"lockDuration": "30 s"}})"},
        {"POST apply", "", R"({"entities": [{"kind": "queue", "path": "extra"}], "remove": ["spare"]})"},
        {"PUT settings/{entity}", "extra", R"({"maxDeliveryCount": 2})"},
        {"PUT access-policies/{entity}", "extra", R"({"accessPolicies": [{"name": "a", "rights": ["Send"]}]})"},
        {"GET access-policies/{entity}", "extra"},
        {"DELETE entities/{entity}", "extra"},
        {"PUT rules/{entity}", "orders/subscriptions/eu",
         R"({"rules": [{"name": "a", "correlation": {"subject": "x"}, "action": "SET seen = 1"}]})"},
        {"PUT rule-tests/{entity}", "orders",
         R"({"ruleTests": [{"name": "a", "message": {}, "expected": [{"subscription": "eu"}]}]})"},
        {"POST send/{entity}", "orders",
         R"({"messages": [{"messageId": "m", "subject": "x", "body": "hi", "properties": {"total": "9"}}]})"},
        {"POST send/{entity}", "chats",
         R"({"messages": [{"sessionId": "a", "bodyBase64": "/w==", "timeToLive": "1 h"}]})"},
        {"GET entities"},
        {"GET entities/{entity}", "orders/subscriptions/eu"},
        {"GET traffic/{entity}", "orders"},
        {"GET peek/{entity}", "chats?from=1&count=5&sessionId=a"},
        {"POST receive/{entity}", "chats", R"({"count": 1, "wait": "1 s", "sessionId": "a"})"},
        {"POST browse/{entity}", "chats", R"({"position": 0, "bodyLimit": 10})"},
        {"POST search/{entity}", "chats?slice=true", R"({"selection": {"sequenceNumbers": [1, [2, 3]]}})"},
        {"PUT session-state/{entity}", "chats?id=a", R"({"state": "step 2"})"},
        {"GET sessions/{entity}", "chats?count=5"},
        {"GET session/{entity}", "chats?id=a"},
        {"POST clock/preview", "", R"({"by": "2 h"})"},
        {"DELETE session-state/{entity}", "chats?id=a"},
        {"DELETE session-lock/{entity}", "chats?id=a"},
        {"POST complete/{entity}", "chats", R"({"lockTokens": []})"},
        {"POST release/{entity}", "chats", R"({"lockTokens": []})"},
        {"GET dead-letter-groups/{entity}", "orders/subscriptions/large"},
        {"POST act/{entity}", "orders/subscriptions/large",
         R"({"selection": {}, "action": {"kind": "resubmit", "sqlAction": "SET total = 9"}, "dryRun": true})"},
        {"POST act/{entity}", "chats", R"({"selection": {"states": ["active"]}, "action": {"kind": "activate"}})"},
        {"POST resubmit/{entity}", "orders/subscriptions/large", R"({"all": true})"},
        {"POST restore/{entity}", "invoices", R"({"messages": []})"},
        {"POST purge/{entity}", "chats"},
        {"GET trace", "?id=m"},
        {"GET journey", "?id=JOURNEY"},
        {"GET activity", "?after=0&count=50&entity=orders&problems=false"},
        {"GET clients"},
        {"GET requests", "?after=0"},
        {"POST clock/pause"},
        {"POST clock/advance", "", R"({"by": "1 s"})"},
        {"POST clock/resume"},
        {"GET clock"},
        {"POST faults", "", R"({"kind": "latency", "entity": "chats", "calls": ["send"], "delay": "1 s", "count": 2})"},
        {"GET faults"},
        {"DELETE faults/{id}", "1"},
        {"DELETE faults"},
        {"POST reset"},
    };
}

QByteArray targetOf(const DocumentedCall& call)
{
    return "/_busbar/" + QByteArray(call.route).split(' ').last().split('{').first() + call.argument;
}

} // namespace

class ControlOpenApiTest : public QObject {
    Q_OBJECT

private:
    test::RunningBroker m_broker{test::shopTopology()};
    const ApiDocument m_document{
        parseJson(test::HttpClient(m_broker.port()).get("/_busbar/openapi.json", {{"Authorization", ""}}).body)};

private slots:
    void itListsExactlyTheRoutesThatAreServed()
    {
        QStringList served{"GET /_busbar/openapi.json"};
        const Json index = parseJson(test::HttpClient(m_broker.port()).get("/_busbar/routes").body);
        std::ranges::copy(listFromJson<QString>(index.at("routes")), std::back_inserter(served));
        served.sort();
        QCOMPARE(m_document.routes(), served);
    }

    void everyReferenceResolvesAndEveryOperationHasItsOwnId()
    {
        const Json flat = m_document.json().flatten();
        for (const auto& [pointer, value] : flat.items()) {
            QVERIFY2(!pointer.ends_with("/$ref") ||
                         m_document.json().contains(Json::json_pointer(value.get<std::string>().substr(1))),
                     pointer.c_str());
        }
        QSet<QString> ids;
        for (const QString& route : m_document.routes()) {
            ids += fromJson<QString>(m_document.operation(route).at("operationId"));
        }
        QCOMPARE(ids.size(), m_document.routes().size());
        QVERIFY(m_document.json().at("/components/schemas/TraceEvent/properties/kind/enum"_json_pointer) ==
                listToJson(namesOf(TraceKind())));
    }

    void onlyTheDocumentNeedsNoCredentials()
    {
        static const QRegularExpression parameter(R"(\{\w+\})");
        for (const QString& route : m_document.routes()) {
            const QByteArray target = route.section(' ', 1).replace(parameter, "1").toUtf8();
            const int status = test::HttpClient(m_broker.port())
                                   .request(route.section(' ', 0, 0).toUtf8(), target, {}, {{"Authorization", ""}})
                                   .status;
            QVERIFY2((status == 401) != m_document.operation(route).contains("security"), qPrintable(route));
        }
    }

    void realRequestsAndAnswersFitTheirSchemas()
    {
        test::HttpClient http(m_broker.port());
        http.defaultHeaders["Authorization"] =
            "Bearer " + ConnectionString::parse(m_broker.ownerConnectionString()).key.toUtf8();
        QFile ownPart(":/openapi/control.json");
        QVERIFY(ownPart.open(QIODevice::ReadOnly));
        QStringList uncalled = ApiDocument(parseJson(ownPart.readAll())).routes();
        QByteArray journeyId;

        for (const DocumentedCall& call : documentedCalls()) {
            const QString route = QString(call.route).replace(' ', " /_busbar/");
            const Json& operation = m_document.operation(route);
            if (operation.contains("requestBody")) {
                QCOMPARE(route + m_document.misfitOfBody(operation["requestBody"], parseJson(call.body)), route);
            }
            const test::HttpResponse response = http.request(route.section(' ', 0, 0).toUtf8(),
                                                             targetOf(call).replace("JOURNEY", journeyId), call.body);
            const std::string status = std::to_string(response.status);
            QVERIFY2(operation.at("responses").contains(status), route.toUtf8() + ": " + response.body);
            const Json answer = parseJson(response.body);
            QCOMPARE(route + m_document.misfitOfBody(operation["responses"][status], answer), route);
            if (answer.contains("journeys")) {
                journeyId = fromJson<QString>(answer["journeys"].at(0).at("id")).toUtf8();
            }
            uncalled.removeAll(route);
        }
        QCOMPARE(uncalled, QStringList{"GET /_busbar/events"});
    }
};

BUSBAR_TEST(ControlOpenApiTest);

#include "control_openapi_test.moc"
