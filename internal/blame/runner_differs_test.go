package blame_test

import "testing"

func TestRunnerDiffers(t *testing.T) {
	tell(t,
		story{
			name: "checkout path", want: "unrequested runner-differs",
			base:    thing(`zip = abspath("f.zip")`),
			changes: []change{update(`{"zip":"/home/me/f.zip"}`, `{"zip":"/ci/job/f.zip"}`)},
		},
		story{
			name: "line endings", want: "unrequested runner-differs",
			base:    thing(`script = file("run.sh")`) + "\n-- run.sh\na\nb",
			now:     thing(`script = file("run.sh")`) + "\n-- run.sh\na\r\nb",
			changes: []change{replace("script", `{"script":"a\nb\n"}`, `{"script":"a\r\nb\n"}`)},
		},
		story{
			name: "look-alike whose file was edited", want: "requested config-edit",
			base:    thing(`script = file("run.sh")`) + "\n-- run.sh\na\nb",
			now:     thing(`script = file("run.sh")`) + "\n-- run.sh\na\nc",
			changes: []change{replace("script", `{"script":"a\nb\n"}`, `{"script":"a\nc\n"}`)},
		},
	)
}
