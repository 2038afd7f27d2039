// For Unity only. Put this component on an object in an empty scene, press Play, and run:
//     tickspec check --listen tcp://127.0.0.1:7357

#if UNITY_5_3_OR_NEWER
using UnityEngine;

public class TickspecRunner : MonoBehaviour
{
    Tickspec.Server server;

    void OnEnable()
    {
        Application.runInBackground = true; // Or else the frames stop when the terminal takes the focus.
        server = Adapter.NewServer();
    }

    void Update()
    {
        if (!server.Poll()) Application.Quit();
    }

    void OnDisable() => server.Dispose();
}
#endif
