"""The morning of `test_day`, in a process of its own so that it can be killed: `morning.py ID...`."""

import sys

from nurse import Nurse, wait_until

from tbreader.gui.launch import Launcher, tune_interpreter

window = Launcher(None).window
tune_interpreter()
window.start_intake()
window.activateWindow()
wait_until(lambda: window.reception.port and window.isActiveWindow())
print(window.reception.port, flush=True)

nurse = Nurse(window)
for patient_id in sys.argv[1:]:
    nurse.wait_for_answer(patient_id)
    sentence = nurse.sentence
    nurse.press("F5", "Ctrl+Return")
    print(sentence, flush=True)
wait_until(lambda: False)
