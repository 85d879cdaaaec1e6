// Prints the longest stall of the real window's event loop, and the time to first rows, under the heaviest work that
// users bring. It paints off screen unless QT_QPA_PLATFORM says otherwise.
// Usage: window_bench [DIVISOR [load | backlog | entities | body]]; a divisor of 10 does a tenth of the work.

#include "stall_meter.h"
#include "support/paths.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "topology/files.h"
#include "ui/shell/commands.h"
#include "ui/shell/desk.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/helpers.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

namespace {

using namespace busbar;
using namespace busbar::test;
using namespace std::chrono_literals;

/// A durable broker with the window on it.
struct Desktop {
    explicit Desktop(const Topology& topology)
        : broker(host::Options{.dataFolder = folder.path(), .topology = topology, .ports = {0}}),
          explorer(broker.ownerConnectionString())
    {
    }

    QTemporaryDir folder;
    RunningBroker broker;
    Explorer explorer;
};

/// Another process that sends 1 KiB messages over AMQP as fast as the broker takes them, and may receive them too.
class Load {
public:
    Load(const RunningBroker& broker, const QString& target, const QString& source, qint64 count)
    {
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(builtProgram("amqp_load"),
                        {QString::number(broker.port()), rootPolicyName.toString(), emulatorKey.toString(), target,
                         source, QString::number(count), "1024", "1000", "1"});
    }

    ~Load()
    {
        m_process.kill();
        m_process.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(Load)

    /// Throws Error if it failed.
    bool isOver() const
    {
        const bool over = m_process.state() == QProcess::NotRunning;
        if (over && (m_process.exitCode() != 0 || m_process.error() != QProcess::UnknownError)) {
            throw Error(ErrorKind::Internal, "amqp_load failed.");
        }
        return over;
    }

private:
    QProcess m_process;
};

EntitySettings roomy()
{
    return {.maxSizeInMegabytes = 81'920, .maxMessageSizeInKilobytes = 102'400};
}

QString cellOf(const QTableView* table, int row)
{
    return table->model()->index(row, 0).data().toString();
}

QTableView* messageTableOf(const Explorer& explorer)
{
    return explorer.window().findChild<ui::Desk*>()->front().pane()->findChild<QTableView*>("messageTable");
}

void underLoad(int divisor)
{
    Topology topology = oneQueue(roomy());
    topology.entities.push_back({EntityKind::Topic, {"fan"}, roomy()});
    topology.entities.push_back({EntityKind::Subscription, {"fan", "all"}, {}, {Rule::matchAll()}});
    const Desktop desktop(topology);
    const Explorer& explorer = desktop.explorer;
    const auto watch = [&](const Load& load, const QString& title, const std::function<void()>& act) {
        measureStalls("Full load: " + title, act, std::max<Duration>(1s, 4s / divisor));
        if (load.isOver()) {
            throw Error(ErrorKind::Internal, "The load ended early.");
        }
    };
    {
        const Load load(desktop.broker, "work", "work", 100'000'000);
        watch(load, "messages, sent and received", [&] { explorer.goTo("work"); });
        watch(load, "messages and activity", [&] { explorer.trigger("showActivity"); });
        watch(load, "messages and clients", [&] { explorer.trigger("showClients"); });
        watch(load, "messages and plots", [&] { explorer.trigger("showPlots"); });
        watch(load, "the trace", [&] { explorer.goTo(ui::Destination::trace("absent")); });
    }
    const Load load(desktop.broker, "fan", "", 100'000'000);
    watch(load, "a topic's routing", [&] { explorer.goTo("fan"); });
    watch(load, "a growing subscription", [&] { explorer.goTo("fan/subscriptions/all", ui::Tab::Messages); });
}

void onABacklog(qint64 count)
{
    const Desktop desktop(oneQueue(roomy()));
    const Explorer& explorer = desktop.explorer;
    const QString size = ui::formatCount(count) + " messages: ";
    const Load fill(desktop.broker, "work", "", count - 1);
    while (!QTest::qWaitFor([&] { return fill.isOver(); })) {
    }
    explorer.send("work", {textMessage("last", "needle")});

    measureStalls(
        size + "first rows", [&] { explorer.goTo("work"); },
        [&] { return !cellOf(messageTableOf(explorer), 0).isEmpty(); });
    QTableView* table = messageTableOf(explorer);
    measureStalls(
        size + "jump to the end", [&] { QTest::keyClick(table, Qt::Key_End, Qt::ControlModifier); },
        [&] { return !cellOf(table, static_cast<int>(count) - 1).isEmpty(); });
    const QString last = cellOf(table, static_cast<int>(count) - 1);
    measureStalls(
        size + "search through all",
        [&] {
            auto* search = explorer.find<QLineEdit>("messageSearch");
            search->setText("needle");
            QTest::keyClick(search, Qt::Key_Return);
        },
        [&] { return cellOf(table, 0) == last; });
}

void withManyEntities(int count)
{
    Topology topology;
    for (int group = 0; group < count / 10; ++group) {
        const QString topic = QString("topic-%1").arg(group);
        topology.entities.push_back({EntityKind::Topic, {topic}});
        for (int member = 0; member < 4; ++member) {
            topology.entities.push_back({EntityKind::Subscription,
                                         {topic, QString("s%1").arg(member)},
                                         {},
                                         {{"rule", SqlExpression{QString("key = %1").arg(member)}}}});
        }
        for (int member = 0; member < 5; ++member) {
            topology.entities.push_back({EntityKind::Queue, {QString("queue-%1-%2").arg(group).arg(member)}, roomy()});
        }
    }
    Desktop desktop({});
    const Explorer& explorer = desktop.explorer;
    QFile file(desktop.folder.filePath("many.json"));
    if (!file.open(QIODevice::WriteOnly) || file.write(topology::toBusbarJson(topology)) < 0 || !file.flush()) {
        throw Error(ErrorKind::Storage, file.errorString());
    }

    const QString size = ui::formatCount(count) + " entities: ";
    const auto step = [&](const QString& title, const std::function<void()>& act) {
        measureStalls(size + title, act, [] { return true; });
    };
    measureStalls(
        size + "preview the import",
        [&] { explorer.find<ui::Desk>()->front().commands().importFiles({file.fileName()}); },
        [] {
            const QWidget* dialog = QApplication::activeModalWidget();
            return dialog && dialog->findChild<QPushButton*>("applyPlan")->isEnabled();
        });
    measureStalls(
        size + "import", [&] { explorer.click("applyPlan"); },
        [&] { return explorer.catalog().find(topology.entities.back().address) != nullptr; });
    bool reloaded = false;
    const QObject context;
    QObject::connect(&explorer.catalog(), &ui::Catalog::changed, &context, [&] { reloaded = true; });
    measureStalls(size + "read them all again", [&] { explorer.catalog().reload(); }, [&] { return reloaded; });
    auto* filter = explorer.find<QLineEdit>("treeFilter");
    step("filter the tree", [&] { filter->setText("1"); });
    step("clear the filter", [&] { filter->clear(); });
    step("open a topic", [&] { explorer.goTo("topic-1"); });
    step("open a queue's properties", [&] { explorer.goTo("queue-1-1", ui::Tab::Properties); });
    for (const char* dialog : {"goTo", "send", "newSubscription", "injectFault"}) {
        step(QString("the dialog '%1'").arg(dialog), [&] { explorer.trigger(dialog); });
        for (QDialog* open : explorer.window().findChildren<QDialog*>()) {
            open->reject();
        }
    }
    const Load load(desktop.broker, "queue-1-1", "queue-1-1", 100'000'000);
    measureStalls(
        size + "overview and plots, full load",
        [&] {
            explorer.goTo(QString());
            explorer.trigger("showPlots");
        },
        3s);
}

void withALargeBody(qsizetype bytes)
{
    Desktop desktop(oneQueue(roomy()));
    const Explorer& explorer = desktop.explorer;
    const QByteArray line = R"({"article": 4711, "name": "Rye flour, 25 kg", "price": 18.5},)";
    desktop.broker.withEngine([&](engine::Engine& engine) {
        engine.send({"work"}, {encode(textMessage("large", '[' + line.repeated(bytes / line.size()) + "{}]"))});
    });
    const auto pane = [&] { return explorer.window().findChild<ui::Desk*>()->front().pane(); };
    const auto shown = [&] { return pane()->findChild<QsciScintilla*>("body")->length(); };
    const QString title = QString("A body of %1 MB: ").arg(bytes / 1'000'000);
    measureStalls(title + "its start", [&] { explorer.goTo("work"); }, [&] { return shown() > 0; });
    measureStalls(title + "its first megabyte", [] {}, [&] { return shown() > 10'000; });
    const auto* notice = pane()->findChild<QWidget*>("bodyNotice");
    measureStalls(title + "read it all", [&] { explorer.click("bannerOffer"); }, [&] { return notice->isHidden(); });
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toUtf8());
    const QApplication application(argc, argv);
    const ThrowawaySettings settings;
    QLoggingCategory::setFilterRules("default.warning=false"); // Off screen, Qt complains of every popup.
    const int divisor = std::clamp(QApplication::arguments().value(1).toInt(), 1, 100);
    const QString only = QApplication::arguments().value(2);
    try {
        printStallHeadings();
        const std::vector<std::pair<QString, std::function<void()>>> parts{
            {"load", [=] { underLoad(divisor); }},
            {"backlog", [=] { onABacklog(1'000'000 / divisor); }},
            {"entities", [=] { withManyEntities(10'000 / divisor); }},
            {"body", [=] { withALargeBody(100'000'000 / divisor); }}};
        for (const auto& [name, run] : parts) {
            if (only.isEmpty() || only == name) {
                run();
            }
        }
        return 0;
    } catch (const Error& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
