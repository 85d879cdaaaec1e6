// Prints the time from a keystroke to its painted feedback, in the real window on a topic with 200 subscriptions.
// It paints off screen unless QT_QPA_PLATFORM says otherwise.

#include "tests/ui/rules/workbench_user.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QElapsedTimer>
#include <QLoggingCategory>

#include <cstdio>

namespace {

using namespace busbar;

constexpr int subscriptionCount = 200;
constexpr int messageCount = 1000;
constexpr int rounds = 10;
constexpr double frameMilliseconds = 1000.0 / 60;

/// Counts a view's paint events.
class PaintCounter : public QObject {
public:
    explicit PaintCounter(QAbstractScrollArea* view) { view->viewport()->installEventFilter(this); }

    int count() const { return m_count; }

    bool eventFilter(QObject*, QEvent* event) override
    {
        m_count += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }

private:
    int m_count = 0;
};

/// Types `keys` and deletes them again, several times. A keystroke counts until all the layout and painting that it
/// set off is done.
void measure(const test::WorkbenchUser& user, const char* title, const QString& keys, const QString& feedbackView)
{
    const PaintCounter feedback(user.find<QAbstractScrollArea>(feedbackView));
    std::vector<double> times;
    for (const QChar key : (keys + QString(keys.size(), '\b')).repeated(rounds)) {
        QWidget* target = user.keyTarget();
        QElapsedTimer timer;
        timer.start();
        QTest::keyClick(target, key.toLatin1());
        for (int pass = 0; pass < 3; ++pass) { // A layout asks for the next, and the last for a repaint.
            QCoreApplication::processEvents();
        }
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    if (feedback.count() < rounds) {
        throw Error(ErrorKind::Internal, feedbackView + " was not repainted");
    }
    std::ranges::sort(times);
    std::printf("%-28s", title);
    for (const double time : {times[times.size() / 2], times[times.size() * 99 / 100], times.back()}) {
        std::printf("  %6.2f ms %4.0f%%", time, 100 * time / frameMilliseconds);
    }
    std::printf("\n");
}

void run()
{
    const test::WorkbenchUser user(test::manySuppliers(subscriptionCount));
    std::vector<Message> orders;
    orders.reserve(messageCount);
    for (qint64 order = 0; order < messageCount; ++order) {
        orders.push_back(test::purchaseOrder(order % subscriptionCount + 1, order % 3 == 0 ? "EU" : "UK"));
    }
    user.send(test::ordersTopic, orders);

    std::printf("Keystroke to painted feedback, and its share of a 60 Hz frame (%d subscriptions, %d messages)\n",
                subscriptionCount, messageCount);
    std::printf("%-28s  %15s  %15s  %15s\n", "Typing in", "median", "99th percentile", "worst");
    user.openRules("supplier-200");
    user.waitForText("testOrigin", "#");
    user.retype("filterEditor", "supplierCode = 200");
    measure(user, "the filter's text", " AND (region IN ('EU', 'UK') OR total > 100)", "explanation");
    user.focus("rowValue");
    measure(user, "a row of the builder", "12345", "explanation");
    user.clickRow("testProperties", 0, 2);
    user.type("1");
    measure(user, "the test message (Rules)", "500", "explanation");
    user.click("revertRules");

    user.openRouting();
    user.clickRow("testProperties", 0, 2);
    user.type("1");
    measure(user, "the test message (Routing)", "500", "routingDiagram");
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toUtf8());
    QLoggingCategory::setFilterRules("default.warning=false"); // Off screen, Qt complains of every popup.
    const QApplication application(argc, argv);
    const test::ThrowawaySettings settings;
    try {
        run();
        return 0;
    } catch (const Error& error) {
        qCritical("%s", error.what());
        return 1;
    }
}
