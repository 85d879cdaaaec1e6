#include "flows/run_store.h"

namespace busbar::flows {
namespace {

constexpr auto recordCollection = "flow-runs";
constexpr auto inputCollection = "flow-inputs";
constexpr auto inputContentCollection = "flow-input-contents";
constexpr auto checkpointCollection = "flow-checkpoints";
constexpr auto contentCollection = "flow-contents";

StoredRun readStoredRun(const Json& json, Cargo input)
{
    JsonFields fields(json);
    return {fields.required<QString>("flowId"),
            fields.required<FlowRun>("record"),
            std::move(input),
            fields.required<bool>("hasMessageToSettle"),
            fields.required<bool>("isOnlyCopy"),
            fields.required<QString>("failureReason")};
}

Checkpoint readCheckpoint(const Json& json, const QByteArray& content)
{
    JsonFields fields(json);
    const Json* cargo = fields.find("cargo");
    return {fields.required<Flow>("flow"), Cargo::fromJson(cargo ? *cargo : Json(), content)};
}

} // namespace

std::vector<std::pair<StoredRun, std::optional<Checkpoint>>> RunStore::load()
{
    auto inputs = m_documents.takeLoaded(inputCollection);
    auto inputContents = m_documents.takeLoaded(inputContentCollection);
    auto checkpoints = m_documents.takeLoaded(checkpointCollection);
    auto contents = m_documents.takeLoaded(contentCollection);
    std::vector<std::pair<StoredRun, std::optional<Checkpoint>>> runs;
    for (const auto& [id, record] : m_documents.takeLoaded(recordCollection)) {
        try {
            StoredRun run = readStoredRun(parseJson(record), Cargo::fromJson(parseJson(inputs[id]), inputContents[id]));
            std::optional<Checkpoint> checkpoint;
            if (run.record.isActive()) {
                checkpoint = readCheckpoint(parseJson(checkpoints[id]),
                                            contents.contains(id) ? contents[id] : run.input.content);
            }
            runs.emplace_back(std::move(run), std::move(checkpoint));
        } catch (const Error& error) {
            qWarning("The stored run %s cannot be read, and is left as it is: %s", qUtf8Printable(id), error.what());
        }
    }
    return runs;
}

void RunStore::saveRecord(const StoredRun& run)
{
    m_documents.put(recordCollection, run.record.id,
                    printJson({{"flowId", toJson(run.flowId)},
                               {"record", toJson(run.record)},
                               {"hasMessageToSettle", run.hasMessageToSettle},
                               {"isOnlyCopy", run.isOnlyCopy},
                               {"failureReason", toJson(run.failureReason)}}));
}

void RunStore::saveInput(const StoredRun& run)
{
    m_documents.put(inputCollection, run.record.id, printJson(run.input.toJson()));
    m_documents.put(inputContentCollection, run.record.id, run.input.content);
}

void RunStore::saveCheckpoint(const QString& runId, const Flow& flow, const Cargo& cargo)
{
    m_documents.put(checkpointCollection, runId, printJson({{"flow", toJson(flow)}, {"cargo", cargo.toJson()}}));
}

void RunStore::saveContent(const QString& runId, const QByteArray& content)
{
    m_documents.put(contentCollection, runId, content);
}

void RunStore::removeCheckpoint(const QString& runId)
{
    m_documents.remove(checkpointCollection, runId);
    m_documents.remove(contentCollection, runId);
}

void RunStore::remove(const QString& runId)
{
    for (const char* collection : {recordCollection, inputCollection, inputContentCollection}) {
        m_documents.remove(collection, runId);
    }
}

} // namespace busbar::flows
