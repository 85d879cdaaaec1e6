using System.Diagnostics;
using System.Net.Http.Json;
using System.Text.Json.Nodes;

// The tests share one broker, and so one clock.
[assembly: CollectionBehavior(CollectionBehavior.CollectionPerAssembly)]

namespace Interop;

/// <summary>A running broker, and its control API.</summary>
public sealed class Broker(string connectionString)
{
    private static readonly HttpClient Http = new()
    {
        DefaultRequestHeaders = { Authorization = new("Bearer", "SAS_KEY_VALUE") },
    };

    /// <summary>The one that run.py started.</summary>
    public static Broker Shared { get; } = new(Variable("BUSBAR_CONNECTION"));

    public static string SharedOverTls => Variable("BUSBAR_TLS_CONNECTION");

    public string ConnectionString => connectionString;

    /// <summary>For CustomEndpointAddress: over TLS the SDK ignores a connection string's port, and dials 5671 or 443.</summary>
    public Uri Endpoint => new(connectionString.Split(';')[0]["Endpoint=".Length..]);

    public int Port => Endpoint.Port;

    public static string Variable(string name) =>
        Environment.GetEnvironmentVariable(name)
        ?? throw new InvalidOperationException($"{name} is not set: use run.py.");

    public Task Advance(string by) => Post("clock/advance", new { by });

    /// <summary>Runs a command of the busbar program against this broker, as a user's test would.</summary>
    public async Task Run(params string[] arguments)
    {
        using var process = Process.Start(
            new ProcessStartInfo(Variable("BUSBAR_PROGRAM"), [.. arguments, "--connection", connectionString])
            {
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            }
        )!;
        var errors = await process.StandardError.ReadToEndAsync();
        await process.WaitForExitAsync();
        Assert.True(process.ExitCode == 0, errors);
    }

    /// <summary>Creates or updates an entity, also with settings that Azure lacks.</summary>
    public Task Apply(string kind, string path, object settings) =>
        Post(
            "apply",
            new
            {
                entities = new[]
                {
                    new
                    {
                        kind,
                        path,
                        settings,
                    },
                },
            }
        );

    public async Task<JsonNode> Describe(string path) =>
        (await Http.GetFromJsonAsync<JsonNode>(Route($"entities/{path}")))!;

    public async Task Post(string route, object body)
    {
        using var response = await Http.PostAsJsonAsync(Route(route), body);
        Assert.True(response.IsSuccessStatusCode, await response.Content.ReadAsStringAsync());
    }

    private string Route(string route) => $"http://localhost:{Port}/_busbar/{route}";
}
